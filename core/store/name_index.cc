#include "core/store/name_index.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/limits.h"
#include "core/base/ordering.h"
#include "core/store/scans.h"

namespace tracelane {

NameIndex::NameIndex(const Trace& trace) : trace_(&trace) {
  std::vector<uint32_t> rankOfName(trace.strings.size(), UINT32_MAX);
  for (TypeId type = 0; type < trace.types.size(); ++type) {
    const StringId name = trace.types.name(type);
    if (rankOfName[name] == UINT32_MAX) names_.push_back(name);
    rankOfName[name] = 0;
  }
  permute(names_, sortedIndexes(names_.size(), [&](uint32_t a, uint32_t b) {
            return trace.strings[names_[a]] < trace.strings[names_[b]];
          }));
  for (uint32_t rank = 0; rank < names_.size(); ++rank) rankOfName[names_[rank]] = rank;
  for (TypeId type = 0; type < trace.types.size(); ++type)
    rankOfType_.push_back(rankOfName[trace.types.name(type)]);
  ends_.resize(names_.size());
}

void NameIndex::listBlocks() {
  while (listedTracks_ < trace_->tracks().size()) {
    const Track& track = trace_->tracks()[listedTracks_++];
    for (size_t row = 0; row < track.rows.size() && !track.derived; ++row) {
      for (LeafCursor leaf(track.rows[row], 0); !leaf->isSentinel(); leaf.advance()) {
        blocks_.push({leaf->firstStart, &leaf.page(),
                      static_cast<uint32_t>(leaf->block() - leaf.pageStart()), &track,
                      track.firstIdOfRow[row] + leaf->firstIndex});
      }
    }
    pauseIfDue();
  }
  constexpr size_t kMostBlocks = UINT32_MAX / kMaxBlockEvents;
  if (blocks_.size() > kMostBlocks) throw limitExceeded("an index of names", kMostBlocks, "blocks");
}

// Calls `visit(end, entry)` for each event, with its name's cell of `ends_`.
template <class Visit>
void NameIndex::pass(size_t& nextBlock, Visit visit) {
  repeatWithPauses([&] {
    if (nextBlock == blocks_.size()) return false;
    const BlockPlace place = blocks_[nextBlock];
    const PagePin pin = place.page->pin();
    const Block block = place.open();
    const auto firstEntry = static_cast<uint32_t>(nextBlock++ * kMaxBlockEvents);
    for (uint32_t i = 0; i < block.size(); ++i)
      visit(ends_[rankOfType_[block.type(i)]], firstEntry + i);
    return true;
  });
}

void NameIndex::build() {
  if (isBuilt()) return;
  listBlocks();
  pass(countedBlocks_, [](uint32_t& count, uint32_t) { ++count; });
  if (entries_.size() == 0) {
    entries_ = PagedArray<uint32_t>(std::accumulate(ends_.begin(), ends_.end(), size_t{0}));
    uint32_t start = 0;
    for (uint32_t& cell : ends_) start += std::exchange(cell, start);
  }
  pass(placedBlocks_, [this](uint32_t& next, uint32_t entry) { entries_.edit(next++) = entry; });
  isBuilt_ = true;
}

EventId NameIndex::idOf(uint32_t entry) const {
  return blocks_[entry / kMaxBlockEvents].firstId + entry % kMaxBlockEvents;
}

IndexRange NameIndex::find(StringId name, IndexRange ids) const {
  const StringPool& strings = trace_->strings;
  const auto found = std::partition_point(
      names_.begin(), names_.end(), [&](StringId each) { return strings[each] < strings[name]; });
  if (found == names_.end() || *found != name) return {0, 0};
  const auto rank = static_cast<size_t>(found - names_.begin());
  const auto firstFrom = [&](EventId id) {
    return static_cast<uint32_t>(
        entries_.partitionPoint(rank == 0 ? 0 : ends_[rank - 1], ends_[rank],
                                [&](uint32_t entry) { return idOf(entry) < id; }));
  };
  return {firstFrom(ids.from), firstFrom(ids.to)};
}

void NameIndex::read(uint32_t position, std::span<TrackEvent> out) const {
  // A name's events lie far apart. Short loops that only touch them let the waits for memory
  // overlap.
  constexpr size_t kStride = 64;
  const auto touch = [](const volatile uint8_t* at) { return *at; };
  for (size_t done = 0; done < out.size(); done += kStride) {
    const size_t from = position + done;
    const size_t to = from + std::min(kStride, out.size() - done);
    for (size_t at = from; at < to; ++at) {
      const BlockPlace place = blocks_[entries_[at] / kMaxBlockEvents];
      touch(place.page->bytes() + place.offset);
    }
    TrackEvent* next = &out[done];
    for (size_t at = from; at < to; ++at) {
      const uint32_t entry = entries_[at];
      const BlockPlace place = blocks_[entry / kMaxBlockEvents];
      const Block block = place.open();
      const uint32_t i = entry % kMaxBlockEvents;
      *next++ = {place.track, Event{block.start(i) + place.track->shift, block.duration(i),
                                    block.type(i), place.firstId + i}};
    }
  }
}

}  // namespace tracelane
