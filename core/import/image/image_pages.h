#pragma once

// The cache's image has the store's pages after its frames, as they are in memory, each with a
// checksum. They stay in the file until they are read, so a trace of any size reopens at once.

#include <deque>
#include <string>
#include <vector>

#include "core/import/image/archive.h"

namespace tracelane {

uint64_t checksumOf(std::string_view bytes, uint64_t seed);

// The file of an image, open for as long as its trace.
class ImageFile : public PageSource {
 public:
  [[nodiscard]] virtual uint64_t sizeBytes() = 0;
  // A page has turned out damaged in the middle of a call. No later answer could be trusted.
  virtual void abandon() = 0;
};

class ImagePageWriter {
 public:
  // For `Archive::referToPage`. The page must outlive the writer.
  void refer(Archive& archive, const Page& page);
  // Some more of the pages. Empty once all are written.
  std::string next(uint64_t seed);

 private:
  std::deque<const Page*> waiting_;
  uint64_t offset_ = 0;
};

class ImagePages final : public PageSource {
 public:
  explicit ImagePages(ImageFile& file) : file_(&file) {}

  // For `Archive::referToPage`.
  void refer(Archive& archive, Page& page);
  // Once the frames have ended. It throws unless the rest of the file is as long as the pages.
  void begin(uint64_t firstOffset, uint64_t seed);
  // Checks the next of the pages that are whole in `bytes`, and gives their size.
  size_t check(std::string_view bytes);
  // Pages too many to check at once are checked only as they are read.
  [[nodiscard]] bool wantsChecking() const { return !uncheckedSizes_.empty(); }

  void read(uint64_t offset, std::span<uint8_t> into) override;

 private:
  [[nodiscard]] bool isSound(std::string_view stored, uint64_t offset) const;

  ImageFile* file_;
  uint64_t firstOffset_ = 0;
  uint64_t seed_ = 0;
  uint64_t sizeBytes_ = 0;
  std::deque<uint32_t> uncheckedSizes_;
  uint64_t checkedBytes_ = 0;
  std::vector<uint8_t> scratch_;
};

}  // namespace tracelane
