#pragma once

// The quickest ways through a row, for scans that need no arguments. Times are in the track's own
// clock.

#include <algorithm>
#include <functional>
#include <vector>

#include "core/store/cursors.h"

namespace tracelane {

// An event that is decoded only as far as it is asked. It is valid during its visit alone.
class EventTiming {
 public:
  EventTiming(const Block& block, uint32_t position, uint32_t index)
      : block_(&block), position_(position), index_(index) {}
  EventTiming(const EventTiming&) = delete;
  EventTiming& operator=(const EventTiming&) = delete;

  [[nodiscard]] Picos start() const { return block_->start(position_); }
  [[nodiscard]] Picos duration() const { return block_->duration(position_); }
  [[nodiscard]] TypeId type() const { return block_->type(position_); }
  // In its row.
  [[nodiscard]] uint32_t index() const { return index_; }

 private:
  const Block* block_;
  uint32_t position_;
  uint32_t index_;
};

// Calls `visit(timing)` for some events of a row.
template <class Visit>
void forEachTiming(const Row& row, IndexRange indexes, Visit visit) {
  // A function of its own, since V8 swaps in optimised code only at a call, never inside a loop.
  const auto visitBatch = [&](const Summary* from, const Summary* to) __attribute__((noinline)) {
    fetchBlocks(from, to);
    const Visit local = visit;
    for (const Summary* leaf = from; leaf != to; ++leaf) {
      const Block block(*leaf);
      const uint32_t first = leaf->firstIndex;
      const uint32_t end = std::min(block.size(), indexes.to - first);
      for (uint32_t i = std::max(first, indexes.from) - first; i < end; ++i) {
        local(EventTiming(block, i, first + i));
      }
    }
  };
  if (indexes.from >= indexes.to) return;
  for (LeafCursor leaf(row, indexes.from); leaf->firstIndex < indexes.to;) {
    const Summary* to = leaf.runEnd();
    while (to[-1].firstIndex >= indexes.to) --to;
    visitBatch(&*leaf, to);
    leaf.advance(to - &*leaf);
  }
}

// Adds up a row's durations, stretch after stretch.
class DurationSummer {
 public:
  DurationSummer(const Row& row, Picos from) : leaf_(LeafCursor::startingFrom(row, from)) {
    openBlock();
    while (!leaf_->isSentinel() && block_.start(position_) < from) ++position_;
  }

  // The total duration of the events that start before `end`, which it moves past.
  Picos takeUntil(Picos end) {
    Picos total = 0;
    while (leaf_->lastStart < end) {
      if (position_ == 0) {
        total += leaf_->totalDuration;
      } else {
        for (; position_ < block_.size(); ++position_) total += block_.duration(position_);
      }
      leaf_.advance();
      openBlock();
    }
    if (leaf_->firstStart >= end) return total;
    for (; block_.start(position_) < end; ++position_) total += block_.duration(position_);
    return total;
  }

 private:
  void openBlock() {
    position_ = 0;
    if (!leaf_->isSentinel()) block_ = Block(*leaf_);
  }

  LeafCursor leaf_;
  Block block_;
  uint32_t position_ = 0;
};

// One event, or several neighbours with the gaps between them.
struct BusyStretch {
  Picos start;
  Picos duration;
  double busyShare;
};

// Covers a row with stretches. Only a stretch of one event is longer than `longestMerged`.
void forEachBusyStretch(const Row& row, Picos longestMerged,
                        const std::function<void(const BusyStretch&)>& visit);

// The type of the longest event in each of a few parts of a row, whatever its size.
std::vector<TypeId> sampleOfTypes(const Row& row);

// Visits the few dozen events around each one that is the longest of them and of a wanted type. It
// is for finding long events without reading the rest.
void forEachTimingNear(const Row& row, const std::function<bool(TypeId)>& isWanted,
                       const std::function<void(const EventTiming&)>& visit);

}  // namespace tracelane
