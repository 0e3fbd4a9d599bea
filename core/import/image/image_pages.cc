#include "core/import/image/image_pages.h"

#include <algorithm>
#include <array>

#include "core/base/bytes.h"

namespace tracelane {
namespace {

constexpr size_t kChecksumBytes = sizeof(uint64_t);
constexpr size_t kPieceBytes = 1 << 20;
// Checking this much takes a third of a second. It lets a load fall back on the source.
constexpr uint64_t kMostBytesCheckedFirst = uint64_t{1} << 30;

}  // namespace

// Four chains, so that their products overlap in time.
uint64_t checksumOf(std::string_view bytes, uint64_t seed) {
  std::array<uint64_t, 4> chains = {seed, 1, 2, 3};
  for (; bytes.size() >= sizeof chains; bytes.remove_prefix(sizeof chains)) {
    for (size_t i = 0; i < chains.size(); ++i)
      chains[i] = mixHash(chains[i], load<uint64_t>(&bytes[i * sizeof(uint64_t)]));
  }
  uint64_t sum = hashBytes(bytes);
  for (const uint64_t chain : chains) sum = mixHash(sum, chain);
  return sum;
}

void ImagePageWriter::refer(Archive& archive, const Page& page) {
  size_t sizeBytes = page.sizeBytes();
  archive(sizeBytes);
  waiting_.push_back(&page);
}

std::string ImagePageWriter::next(uint64_t seed) {
  std::string piece;
  piece.reserve(kPieceBytes + kPieceBytes / 8);
  for (; !waiting_.empty() && piece.size() < kPieceBytes; waiting_.pop_front()) {
    const std::string_view bytes = textOf(*waiting_.front());
    const uint64_t checksum = checksumOf(bytes, seed + offset_ + piece.size());
    piece.append(reinterpret_cast<const char*>(&checksum), kChecksumBytes).append(bytes);
  }
  offset_ += piece.size();
  return piece;
}

void ImagePages::refer(Archive& archive, Page& page) {
  size_t sizeBytes = 0;
  archive(sizeBytes);
  page = Page(this, sizeBytes_, sizeBytes);
  sizeBytes_ += kChecksumBytes + sizeBytes;
  if (sizeBytes_ <= kMostBytesCheckedFirst) {
    uncheckedSizes_.push_back(static_cast<uint32_t>(kChecksumBytes + sizeBytes));
  } else {
    uncheckedSizes_.clear();
  }
}

void ImagePages::begin(uint64_t firstOffset, uint64_t seed) {
  if (file_->sizeBytes() != firstOffset + sizeBytes_) throw damagedImage();
  firstOffset_ = firstOffset;
  seed_ = seed;
}

bool ImagePages::isSound(std::string_view stored, uint64_t offset) const {
  return load<uint64_t>(stored.data()) == checksumOf(stored.substr(kChecksumBytes), seed_ + offset);
}

size_t ImagePages::check(std::string_view bytes) {
  size_t usedBytes = 0;
  for (; wantsChecking() && uncheckedSizes_.front() <= bytes.size() - usedBytes;
       uncheckedSizes_.pop_front()) {
    const std::string_view stored = bytes.substr(usedBytes, uncheckedSizes_.front());
    if (!isSound(stored, checkedBytes_)) throw damagedImage();
    checkedBytes_ += stored.size();
    usedBytes += stored.size();
  }
  return usedBytes;
}

void ImagePages::read(uint64_t offset, std::span<uint8_t> into) {
  const size_t storedBytes = kChecksumBytes + into.size();
  if (scratch_.size() < storedBytes) scratch_.resize(storedBytes);
  file_->read(firstOffset_ + offset, {scratch_.data(), storedBytes});
  if (!isSound({reinterpret_cast<const char*>(scratch_.data()), storedBytes}, offset)) {
    file_->abandon();
    throw damagedImage();
  }
  std::copy_n(&scratch_[kChecksumBytes], into.size(), into.data());
}

}  // namespace tracelane
