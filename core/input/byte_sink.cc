#include "core/input/byte_sink.h"

#include <algorithm>
#include <cstring>

#include "core/base/limits.h"

namespace tracelane {

void ByteSink::write(std::string_view bytes) {
  if (bytes.empty() || !wantsMore()) return;
  std::memcpy(reserve(bytes.size()), bytes.data(), bytes.size());
  commit(bytes.size());
}

char* BufferedSink::reserve(size_t sizeBytes) {
  const size_t needed = size_ + sizeBytes + kPaddingBytes;
  if (buffer_.size() < needed) {
    if (buffer_.capacity() < needed) buffer_.reserve(needed + needed / 2);
    buffer_.resize(needed);
  }
  return buffer_.data() + size_;
}

void BufferedSink::commit(size_t sizeBytes) {
  if (!wantsMore()) return;
  size_ += sizeBytes;
  if (size_ < retrySize_) return;
  offer(false);
  if (size_ > kMaxRecordBytes) {
    throw limitExceeded("the size of one record", kMaxRecordBytes >> 20, "MiB", offset_);
  }
  // Waiting until the leftover has doubled keeps a long record linear, however small the chunks.
  retrySize_ = std::min(2 * size_, kMaxRecordBytes + 1);
}

bool BufferedSink::drain() {
  reserve(0);
  if (wantsMore()) offer(false);
  retrySize_ = 0;
  return wantsMore() && size_ == 0;
}

void BufferedSink::finish() {
  reserve(0);
  if (wantsMore()) offer(true);
  close({buffer_.data(), size_});
  buffer_ = std::vector<char>();
}

void BufferedSink::offer(bool atEnd) {
  std::memset(buffer_.data() + size_, 0, kPaddingBytes);
  const size_t used = consume({buffer_.data(), size_}, atEnd);
  offset_ += used;
  size_ -= used;
  if (used > 0) std::memmove(buffer_.data(), buffer_.data() + used, size_);
}

}  // namespace tracelane
