#include "core/store/track_builder.h"

#include <algorithm>
#include <utility>

#include "core/store/scans.h"

namespace tracelane {

void TrackBuilder::addRun(Track run) {
  packRun();
  runs_.push_back(std::move(run));
  lastStart_ = INT64_MAX;
}

[[gnu::noinline]] void TrackBuilder::packRun() {
  if (unsorted_.events().empty()) return;
  EventBuffer loose = std::exchange(unsorted_, {});
  loose.sort();
  TrackBuilder run(*types_);
  for (const LooseEvent& event : loose.events())
    run.addPacked(event.start, event.duration, event.type, loose.payload(event));
  runs_.push_back(run.finishRows());
}

Track TrackBuilder::finish() && {
  if (runs_.empty() && unsorted_.events().empty()) return finishRows();
  // The last run need not be packed.
  EventBuffer loose = std::move(unsorted_);
  loose.sort();
  const LooseEvent* next = loose.events().data();
  const LooseEvent* const end = next + loose.events().size();

  std::vector<Track> runs = std::move(runs_);
  runs.insert(runs.begin(), finishRows());

  std::vector<TrackCursor> cursors;
  std::vector<uint32_t> waiting;
  for (const Track& run : runs) {
    if (cursors.emplace_back(*types_, run).next()) waiting.push_back(cursors.size() - 1);
  }
  // Of equal events, the earlier run has the one that came first.
  const auto isLater = [&](uint32_t a, uint32_t b) {
    const Event& first = cursors[a].event();
    const Event& second = cursors[b].event();
    if (first.start != second.start) return first.start > second.start;
    return first.duration != second.duration ? first.duration < second.duration : a > b;
  };
  if (waiting.size() == 1 && next == end) return std::move(runs[waiting[0]]);
  std::make_heap(waiting.begin(), waiting.end(), isLater);

  constexpr int kMostTurns = 256;
  TrackBuilder merged(*types_);
  const auto addLooseBefore = [&](Picos start, Picos duration) {
    for (; next != end && (next->start != start ? next->start < start : next->duration > duration);
         ++next)
      merged.addPacked(next->start, next->duration, next->type, loose.payload(*next));
  };
  repeatInBatches([&] {
    std::pop_heap(waiting.begin(), waiting.end(), isLater);
    const uint32_t run = waiting.back();
    bool hasMore = true;
    // One run mostly stays in front for a long while.
    for (int turn = 0;
         hasMore && turn < kMostTurns && (waiting.size() == 1 || isLater(waiting[0], run));
         ++turn) {
      const Event& event = cursors[run].event();
      addLooseBefore(event.start, event.duration);
      merged.addCopy(event);
      hasMore = cursors[run].next();
    }
    if (hasMore) {
      std::push_heap(waiting.begin(), waiting.end(), isLater);
    } else {
      waiting.pop_back();
      runs[run] = {};
    }
    return !waiting.empty();
  });
  addLooseBefore(INT64_MAX, 0);
  return merged.finishRows();
}

[[gnu::noinline]] void TrackBuilder::addRow() { rows_.emplace_back(); }

Track TrackBuilder::finishRows() {
  Track track;
  track.rows.reserve(rows_.size());
  for (RowBuilder& row : rows_) {
    track.firstIdOfRow.push_back(track.eventCount);
    track.eventCount += track.rows.emplace_back(std::move(row).finish()).size();
  }
  rows_ = std::vector<RowBuilder>();
  RowOrder order = std::move(order_);
  if (track.rows.size() > 1) {
    track.order = std::move(order);
    track.order.shrink();
  }
  track.hasOverlaps = chooser_.hasOverlaps();
  return track;
}

}  // namespace tracelane
