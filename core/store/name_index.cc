#include "core/store/name_index.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/ordering.h"
#include "core/store/scans.h"

namespace tracelane {

Block NameIndex::BlockPlace::open() const {
  Summary leaf;
  leaf.firstStart = firstStart;
  leaf.block = bytes;
  return Block(leaf);
}

NameIndex::NameIndex(const Trace& trace) : trace_(&trace) {
  for (const Track& track : trace.tracks()) {
    for (size_t row = 0; row < track.rows.size() && !track.derived; ++row) {
      const std::vector<Summary>& leaves = track.rows[row].leaves();
      for (const Summary& leaf : std::span(leaves).first(leaves.size() - 1)) {
        blocks_.push_back(
            {leaf.firstStart, leaf.block, &track, track.firstIdOfRow[row] + leaf.firstIndex});
      }
    }
  }
  blocks_.shrink_to_fit();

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

// Calls `visit(end, entry)` for each event, with its name's cell of `ends_`.
template <class Visit>
void NameIndex::pass(size_t& nextBlock, Visit visit) {
  repeatWithPauses([&] {
    if (nextBlock == blocks_.size()) return false;
    const Block block = blocks_[nextBlock].open();
    const auto firstEntry = static_cast<uint32_t>(nextBlock++ * kMaxBlockEvents);
    for (uint32_t i = 0; i < block.size(); ++i)
      visit(ends_[rankOfType_[block.type(i)]], firstEntry + i);
    return true;
  });
}

void NameIndex::build() {
  if (isBuilt()) return;
  pass(countedBlocks_, [](uint32_t& count, uint32_t) { ++count; });
  if (entries_.empty()) {
    entries_.resize(std::accumulate(ends_.begin(), ends_.end(), size_t{0}));
    uint32_t start = 0;
    for (uint32_t& cell : ends_) start += std::exchange(cell, start);
  }
  pass(placedBlocks_, [this](uint32_t& next, uint32_t entry) { entries_[next++] = entry; });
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
    const uint32_t* const entries = entries_.data();
    return static_cast<uint32_t>(
        std::partition_point(entries + (rank == 0 ? 0 : ends_[rank - 1]), entries + ends_[rank],
                             [&](uint32_t entry) { return idOf(entry) < id; }) -
        entries);
  };
  return {firstFrom(ids.from), firstFrom(ids.to)};
}

void NameIndex::read(uint32_t position, std::span<TrackEvent> out) const {
  // A name's events lie far apart. Short loops that only touch them let the waits for memory
  // overlap.
  constexpr size_t kStride = 64;
  const auto touch = [](const volatile uint8_t* at) { return *at; };
  for (size_t done = 0; done < out.size(); done += kStride) {
    const auto entries =
        std::span(entries_).subspan(position + done, std::min(kStride, out.size() - done));
    for (const uint32_t entry : entries) touch(blocks_[entry / kMaxBlockEvents].bytes);
    TrackEvent* next = &out[done];
    for (const uint32_t entry : entries) {
      const BlockPlace& place = blocks_[entry / kMaxBlockEvents];
      const Block block = place.open();
      const uint32_t i = entry % kMaxBlockEvents;
      *next++ = {place.track, Event{block.start(i) + place.track->shift, block.duration(i),
                                    block.type(i), place.firstId + i}};
    }
  }
}

}  // namespace tracelane
