#pragma once

// What grows with the number of events is kept in pages. Past a budget, those that have been in
// memory longest move to a file, and come back when they are read.
//
// The address of a page's bytes lasts until any page is made or read. To keep it longer, pin it.

#include <cstdint>
#include <span>
#include <utility>

namespace tracelane {

// Where pages that are not in memory come from. It throws if it cannot give the bytes.
class PageSource {
 public:
  PageSource() = default;
  PageSource(const PageSource&) = delete;
  PageSource& operator=(const PageSource&) = delete;
  virtual ~PageSource() = default;

  virtual void read(uint64_t offset, std::span<uint8_t> into) = 0;
};

class SpillFile : public PageSource {
 public:
  // False where there is no room. The pages then stay in memory.
  virtual bool write(uint64_t offset, std::span<const uint8_t> bytes) = 0;
};

// For all pages of the process. Without a file, none leaves memory. A file must outlive the pages.
void setPageBudget(SpillFile* file, uint64_t mostBytes);

struct PageCounts {
  uint64_t residentBytes = 0;
  uint64_t spilledBytes = 0;
  // The last write to the spill file failed.
  bool isFileFull = false;
};
PageCounts pageCounts();

class Page;

// A page's bytes while they are in memory. They follow this head.
struct alignas(8) PageBuffer {
  // Null once the page is gone and only pins are left.
  Page* page;
  PageBuffer* older;
  PageBuffer* newer;
  uint32_t pins;
  bool isChanged;

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(this + 1); }
};

// Keeps a page's bytes at their address, even past the page's own life.
class PagePin {
 public:
  PagePin() = default;
  explicit PagePin(PageBuffer* buffer) : buffer_(buffer) {
    if (buffer_ != nullptr) ++buffer_->pins;
  }
  PagePin(const PagePin& other) : PagePin(other.buffer_) {}
  PagePin(PagePin&& other) noexcept : buffer_(std::exchange(other.buffer_, nullptr)) {}
  PagePin& operator=(PagePin other) noexcept {
    std::swap(buffer_, other.buffer_);
    return *this;
  }
  ~PagePin() {
    if (buffer_ != nullptr && --buffer_->pins == 0 && buffer_->page == nullptr) release(buffer_);
  }

  [[nodiscard]] const uint8_t* bytes() const { return buffer_->bytes(); }

 private:
  static void release(PageBuffer* buffer);

  PageBuffer* buffer_ = nullptr;
};

class Page {
 public:
  Page() = default;
  // For the caller to fill, through `edit`.
  static Page blank(size_t sizeBytes);
  // It takes no memory until it is used.
  static Page zeros(size_t sizeBytes) { return {nullptr, 0, sizeBytes}; }
  Page(PageSource* source, uint64_t offset, size_t sizeBytes)
      : offset_(offset), source_(source), sizeBytes_(static_cast<uint32_t>(sizeBytes)) {}

  Page(Page&& other) noexcept { swap(other); }
  Page& operator=(Page other) noexcept {
    swap(other);
    return *this;
  }
  Page(const Page&) = delete;
  ~Page();

  [[nodiscard]] size_t sizeBytes() const { return sizeBytes_; }
  [[nodiscard]] const uint8_t* bytes() const { return buffer()->bytes(); }
  [[nodiscard]] PagePin pin() const { return PagePin(buffer()); }
  [[nodiscard]] uint8_t* edit() {
    PageBuffer* const resident = buffer();
    resident->isChanged = true;
    return resident->bytes();
  }

 private:
  friend class PageCache;

  [[nodiscard]] PageBuffer* buffer() const {
    if (buffer_ == nullptr) [[unlikely]] {
      bringIn();
    }
    return buffer_;
  }
  void bringIn() const;
  void swap(Page& other) noexcept;

  uint64_t offset_ = 0;
  PageSource* source_ = nullptr;
  mutable PageBuffer* buffer_ = nullptr;
  uint32_t sizeBytes_ = 0;
};

}  // namespace tracelane
