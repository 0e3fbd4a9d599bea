#include "core/query/statistics.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/query/percentiles.h"
#include "core/query/self_times.h"

namespace tracelane {
namespace {

// Steps through a row's starts and durations, in the track's own clock.
class ChildScanner {
 public:
  ChildScanner(const Row& row, Picos from) {
    const uint32_t index = row.firstStartingFrom(from);
    enter(row.leafOf(index));
    position_ = index - leaf_->firstIndex;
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
      enter(leaf_ + 1);
    }
    if (leaf_->firstStart >= end) return total;
    for (; block_.start(position_) < end; ++position_) total += block_.duration(position_);
    return total;
  }

 private:
  void enter(const Summary* leaf) {
    leaf_ = leaf;
    position_ = 0;
    if (leaf->firstStart != INT64_MAX) block_ = Block(*leaf);
  }

  const Summary* leaf_ = nullptr;
  Block block_;
  uint32_t position_ = 0;
};

class Tally {
 public:
  explicit Tally(const Trace& trace) : trace_(&trace) {
    std::vector<uint32_t> slotOfName(trace.strings.size(), UINT32_MAX);
    for (TypeId type = 0; type < trace.types.size(); ++type) {
      uint32_t& slot = slotOfName[trace.types.name(type)];
      if (slot == UINT32_MAX) {
        slot = static_cast<uint32_t>(names.size());
        names.emplace_back().name = trace.types.name(type);
      }
      slotOfType.push_back(slot);
    }
  }

  void addTrack(const Track& track, TimeRange range) {
    const bool nests = track.kind == TrackKind::kSlices;
    if (nests && track.hasOverlaps) return addByWalking(track, range);
    for (uint32_t row = 0; row < track.rows.size(); ++row) {
      const IndexRange indexes = eventsMeeting(track, row, range);
      if (indexes.from == indexes.to) continue;
      if (!nests || row + 1 == track.rows.size()) {
        forEachInBlocks(track.rows[row], indexes, [this](const Block& block, uint32_t i, uint32_t) {
          add(block.type(i), block.duration(i), block.duration(i));
        });
        continue;
      }
      const Picos firstStart = RowCursor(trace_->types, track, row, indexes.from).take().start;
      ChildScanner children(track.rows[row + 1], firstStart - track.shift);
      forEachInBlocks(track.rows[row], indexes, [&](const Block& block, uint32_t i, uint32_t) {
        const Picos duration = block.duration(i);
        add(block.type(i), duration, duration - children.takeUntil(block.start(i) + duration));
      });
    }
  }

  std::vector<NameStatistics> names;
  std::vector<uint32_t> slotOfType;

 private:
  [[gnu::always_inline]] NameStatistics& add(TypeId type, Picos duration, Picos self) {
    NameStatistics& name = names[slotOfType[type]];
    ++name.count;
    name.totalPs += static_cast<double>(duration);
    name.selfPs += static_cast<double>(self);
    name.min = std::min(name.min, duration);
    name.max = std::max(name.max, duration);
    return name;
  }

  void addByWalking(const Track& track, TimeRange range) {
    std::vector<NameStatistics*> open(track.rows.size());
    walkNesting(*trace_, track, widenedToWholeEvents(*trace_, track, range),
                [&](const Event& event, size_t depth, Picos taken) {
                  if (depth > 0 && open[depth - 1] != nullptr) {
                    open[depth - 1]->selfPs -= static_cast<double>(taken);
                  }
                  const bool counts = range.meets(event.start, event.end());
                  open[depth] = counts ? &add(event.type, event.duration, event.duration) : nullptr;
                });
  }

  const Trace* trace_;
};

}  // namespace

std::vector<NameStatistics> statistics(const Trace& trace, const Scope& scope) {
  const std::vector<const Track*> tracks = timedTracksIn(trace, scope);
  Tally tally(trace);
  for (const Track* track : tracks) tally.addTrack(*track, scope.range);
  fillPercentiles(tracks, scope.range, tally.slotOfType, tally.names);

  std::vector<NameStatistics> names = std::move(tally.names);
  std::erase_if(names, [](const NameStatistics& name) { return name.count == 0; });
  sortWith(names, [&](const NameStatistics& a, const NameStatistics& b) {
    return a.totalPs != b.totalPs ? a.totalPs > b.totalPs
                                  : trace.strings[a.name] < trace.strings[b.name];
  });
  return names;
}

}  // namespace tracelane
