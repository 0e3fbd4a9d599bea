#include "core/base/wire.h"

#include <algorithm>
#include <cstring>

namespace tracelane {

bool WireReader::next() {
  if (rest_.empty() || status_ != Status::kOk) return false;
  const size_t sizeBefore = rest_.size();
  uint64_t tag = 0;
  if (!readVarint(tag)) return false;
  if (tag < 8 || tag > UINT32_MAX) return fail(Status::kMalformed);
  field_ = {static_cast<uint32_t>(tag >> 3), static_cast<WireType>(tag & 7), 0, {}, 0};
  if (field_.type == WireType::kVarint || field_.type == WireType::kBytes) {
    if (!readVarint(field_.value)) return false;
  } else if (field_.type == WireType::kFixed64 || field_.type == WireType::kFixed32) {
    if (!readFixed(field_.type == WireType::kFixed64 ? 8 : 4)) return false;
  } else {
    return fail(Status::kMalformed);
  }
  field_.headerBytes = sizeBefore - rest_.size();
  if (field_.type == WireType::kBytes) {
    field_.bytes =
        rest_.substr(0, static_cast<size_t>(std::min<uint64_t>(field_.value, rest_.size())));
    rest_.remove_prefix(field_.bytes.size());
    if (!field_.isWhole()) status_ = Status::kCut;
  }
  return true;
}

bool WireReader::readVarint(uint64_t& value) {
  value = 0;
  for (size_t i = 0; i < 10; ++i) {
    if (i == rest_.size()) return fail(Status::kCut);
    const auto byte = static_cast<uint8_t>(rest_[i]);
    value |= uint64_t{byte & 0x7fU} << (7 * i);
    if (byte < 0x80) {
      rest_.remove_prefix(i + 1);
      return true;
    }
  }
  return fail(Status::kMalformed);
}

bool WireReader::readFixed(size_t sizeBytes) {
  if (rest_.size() < sizeBytes) return fail(Status::kCut);
  std::memcpy(&field_.value, rest_.data(), sizeBytes);
  rest_.remove_prefix(sizeBytes);
  return true;
}

bool WireReader::fail(Status status) {
  status_ = status;
  return false;
}

}  // namespace tracelane
