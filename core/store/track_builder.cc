#include "core/store/track_builder.h"

#include <utility>

#include "core/store/scans.h"

namespace tracelane {

void TrackBuilder::addCopies(const Track& track) {
  TrackCursor cursor(*types_, track);
  repeatInBatches([&] {
    if (!cursor.next()) return false;
    addCopy(cursor.event());
    return true;
  });
}

Track TrackBuilder::finish() && {
  Track sortedPart = finishRows();
  if (unsorted_.events().empty()) return sortedPart;

  EventBuffer rest = std::move(unsorted_);
  rest.sort();
  TrackBuilder merged(*types_);
  const LooseEvent* next = rest.events().data();
  const LooseEvent* const end = next + rest.events().size();
  const auto addRestBefore = [&](Picos start, Picos duration) {
    for (; next != end && (next->start != start ? next->start < start : next->duration > duration);
         ++next) {
      merged.addPacked(next->start, next->duration, next->type, rest.payload(*next));
    }
  };
  for (TrackCursor cursor(*types_, sortedPart); cursor.next();) {
    const Event& event = cursor.event();
    addRestBefore(event.start, event.duration);
    merged.addCopy(event);
  }
  addRestBefore(INT64_MAX, 0);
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
