#pragma once

#include <span>
#include <vector>

#include "core/store/trace.h"

namespace tracelane {

// An event without its arguments, and its track.
struct TrackEvent {
  const Track* track = nullptr;
  EventRef event;
};

// The events of the file's own tracks, by the bytes of their name and then by id. It takes four
// bytes an event: the number of its block, and its place there.
class NameIndex {
 public:
  explicit NameIndex(const Trace& trace);

  // It may pause, and goes on where it stopped. The other functions need it done.
  void build();
  [[nodiscard]] bool isBuilt() const { return isBuilt_; }

  // These are positions in the index.
  [[nodiscard]] IndexRange all() const { return {0, static_cast<uint32_t>(entries_.size())}; }
  // Those of one name, with an id in [ids.from, ids.to).
  [[nodiscard]] IndexRange find(StringId name, IndexRange ids) const;

  // Fills `out` with the events from a position on.
  void read(uint32_t position, std::span<TrackEvent> out) const;

 private:
  struct BlockPlace {
    Picos firstStart;
    const Page* page;
    uint32_t offset;
    const Track* track;
    EventId firstId;

    // It lasts until any page is made or read.
    [[nodiscard]] Block open() const { return {firstStart, page->bytes() + offset}; }
  };

  void listBlocks();
  template <class Visit>
  void pass(size_t& nextBlock, Visit visit);
  [[nodiscard]] EventId idOf(uint32_t entry) const;

  const Trace* trace_;
  PagedArray<BlockPlace> blocks_;
  // Distinct and sorted. A name's rank is its place here.
  std::vector<StringId> names_;
  std::vector<uint32_t> rankOfType_;
  // By rank: a count, then where the next entry goes, and so at last where the entries end.
  std::vector<uint32_t> ends_;
  PagedArray<uint32_t> entries_;
  size_t listedTracks_ = 0;
  bool isBuilt_ = false;
  size_t countedBlocks_ = 0;
  size_t placedBlocks_ = 0;
};

}  // namespace tracelane
