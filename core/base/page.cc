#include "core/base/page.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

namespace tracelane {

// The buffers in memory, oldest first. A page in steady use is so dropped once in each turn of the
// whole budget, which costs less than noting every use would.
class PageCache {
 public:
  void setBudget(SpillFile* file, uint64_t mostBytes) {
    if (file != file_) counts_ = {.residentBytes = counts_.residentBytes};
    file_ = file;
    budgetBytes_ = trimAtBytes_ = file == nullptr ? UINT64_MAX : mostBytes;
  }

  [[nodiscard]] PageCounts counts() const { return counts_; }

  void attach(Page& page) {
    if (counts_.residentBytes + page.sizeBytes_ > trimAtBytes_) trim();
    void* const room = ::operator new(sizeof(PageBuffer) + page.sizeBytes_);
    page.buffer_ = new (room) PageBuffer{&page, nullptr, nullptr, 0, false};
    append(page.buffer_);
    counts_.residentBytes += page.sizeBytes_;
  }

  void detach(Page& page) {
    PageBuffer* const buffer = std::exchange(page.buffer_, nullptr);
    unlink(buffer);
    counts_.residentBytes -= page.sizeBytes_;
    buffer->page = nullptr;
    if (buffer->pins == 0) ::operator delete(buffer);
  }

 private:
  // One write for many pages.
  static constexpr uint64_t kMostBatchBytes = 1 << 20;

  void append(PageBuffer* buffer) {
    buffer->older = std::exchange(newest_, buffer);
    buffer->newer = nullptr;
    (buffer->older != nullptr ? buffer->older->newer : oldest_) = buffer;
  }

  void unlink(const PageBuffer* buffer) {
    (buffer->older != nullptr ? buffer->older->newer : oldest_) = buffer->newer;
    (buffer->newer != nullptr ? buffer->newer->older : newest_) = buffer->older;
  }

  void trim() {
    const uint64_t batchBytes = std::min(kMostBatchBytes, budgetBytes_ / 8 + 1);
    while (counts_.residentBytes + batchBytes > budgetBytes_ && dropOldest(batchBytes)) {
    }
    // Where pins or a full disk hold it over the budget, the next try waits for it to grow.
    const uint64_t residentBytes = counts_.residentBytes;
    trimAtBytes_ = residentBytes > budgetBytes_ ? residentBytes + residentBytes / 16 : budgetBytes_;
  }

  // False where nothing could go.
  bool dropOldest(uint64_t wantedBytes) {
    std::vector<Page*> leaving;
    uint64_t leavingBytes = 0;
    for (PageBuffer* at = oldest_; at != nullptr && leavingBytes < wantedBytes; at = at->newer) {
      if (at->pins > 0) continue;
      leaving.push_back(at->page);
      leavingBytes += at->page->sizeBytes_;
    }
    counts_.isFileFull = !save(leaving);
    if (counts_.isFileFull) return false;
    for (Page* page : leaving) detach(*page);
    return !leaving.empty();
  }

  bool save(const std::vector<Page*>& pages) {
    std::vector<Page*> appended;
    batch_.clear();
    for (Page* page : pages) {
      if (!page->buffer_->isChanged) continue;
      const std::span<const uint8_t> bytes(page->buffer_->bytes(), page->sizeBytes_);
      if (page->source_ != file_) {
        batch_.insert(batch_.end(), bytes.begin(), bytes.end());
        appended.push_back(page);
      } else if (!file_->write(page->offset_, bytes)) {
        return false;
      }
    }
    if (!appended.empty() && !file_->write(counts_.spilledBytes, batch_)) return false;
    for (Page* page : appended) {
      page->source_ = file_;
      page->offset_ = std::exchange(counts_.spilledBytes, counts_.spilledBytes + page->sizeBytes_);
    }
    return true;
  }

  SpillFile* file_ = nullptr;
  uint64_t budgetBytes_ = UINT64_MAX;
  uint64_t trimAtBytes_ = UINT64_MAX;
  PageCounts counts_;
  PageBuffer* oldest_ = nullptr;
  PageBuffer* newest_ = nullptr;
  std::vector<uint8_t> batch_;
};

namespace {

// Never destroyed, since a page may be part of another static.
PageCache& cache() {
  static auto* const kCache = new PageCache;
  return *kCache;
}

}  // namespace

void setPageBudget(SpillFile* file, uint64_t mostBytes) { cache().setBudget(file, mostBytes); }

PageCounts pageCounts() { return cache().counts(); }

void PagePin::release(PageBuffer* buffer) { ::operator delete(buffer); }

Page Page::blank(size_t sizeBytes) {
  Page page(nullptr, 0, sizeBytes);
  cache().attach(page);
  return page;
}

Page::~Page() {
  if (buffer_ != nullptr) cache().detach(*this);
}

void Page::bringIn() const {
  // Through a page of its own, so that a read that fails leaves this one as it was.
  Page arriving = blank(sizeBytes_);
  if (source_ == nullptr) {
    std::memset(arriving.buffer_->bytes(), 0, sizeBytes_);
  } else {
    source_->read(offset_, {arriving.buffer_->bytes(), sizeBytes_});
  }
  buffer_ = std::exchange(arriving.buffer_, nullptr);
  buffer_->page =
      const_cast<Page*>(this);  // NOLINT(*-const-cast): only the place of its bytes changes.
}

void Page::swap(Page& other) noexcept {
  std::swap(offset_, other.offset_);
  std::swap(source_, other.source_);
  std::swap(buffer_, other.buffer_);
  std::swap(sizeBytes_, other.sizeBytes_);
  if (buffer_ != nullptr) buffer_->page = this;
  if (other.buffer_ != nullptr) other.buffer_->page = &other;
}

}  // namespace tracelane
