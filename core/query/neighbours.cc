#include "core/query/neighbours.h"

#include <cassert>

#include "core/query/self_times.h"
#include "core/query/viewport.h"
#include "core/store/timings.h"

namespace tracelane {
namespace {

std::optional<EventId> sampleAt(const Track& track, const CounterSeries& series, Picos time,
                                Picos tolerance) {
  const Picos own = time - track.shift;
  // A value holds until the next sample.
  const size_t after = series.firstFrom(own + 1);
  const CounterSeries::Sample sample = series.samples()[after > 0 ? after - 1 : 0];
  if (after == 0 && sample.time - tolerance > own) return {};
  return track.firstIdOfRow[0] + sample.eventIndex;
}

// An event that has just ended may be one that an ancestor overruns.
TimeRange withAncestors(TimeRange range) { return {range.start - Event::kMostOverrun, range.end}; }

std::optional<EventId> parentAmongOverlaps(const Trace& trace, const Track& track,
                                           const Event& child) {
  NestingCursor cursor(trace.types, track, withAncestors({child.start, child.start}));
  while (cursor.next() && cursor.event().id != child.id) {
  }
  assert(cursor.event().id == child.id);
  if (cursor.ancestors().empty()) return {};
  return cursor.ancestors().back().id;
}

}  // namespace

std::optional<EventId> parentOf(const Trace& trace, EventId id) {
  const EventPlace place = trace.locate(id);
  const Track& track = trace.tracks()[place.track];
  if (track.kind != TrackKind::kSlices) return {};
  const Event child = trace.event(id);
  if (track.hasOverlaps) return parentAmongOverlaps(trace, track, child);
  if (place.row == 0) return {};
  const uint32_t after = track.rows[place.row - 1].firstStartingFrom(child.start - track.shift + 1);
  assert(after > 0);
  return track.firstIdOfRow[place.row - 1] + after - 1;
}

Picos selfTimeOf(const Trace& trace, EventId id) {
  const EventPlace place = trace.locate(id);
  const Track& track = trace.tracks()[place.track];
  const Event event = trace.event(id);
  Picos self = event.duration;
  if (track.kind != TrackKind::kSlices || self == 0) return self;
  if (track.hasOverlaps) {
    std::vector<EventId> open(track.rows.size());
    walkNesting(trace, track, withAncestors({event.start, event.end()}),
                [&](const Event& inner, size_t depth, Picos taken) {
                  open[depth] = inner.id;
                  if (depth > 0 && open[depth - 1] == id) self -= taken;
                });
  } else if (place.row + 1 < track.rows.size()) {
    const Row& below = track.rows[place.row + 1];
    const IndexRange children{below.firstStartingFrom(event.start - track.shift),
                              below.firstStartingFrom(event.end() - track.shift)};
    forEachTiming(below, children, [&](const EventTiming& child) { self -= child.duration(); });
  }
  return self;
}

std::optional<EventId> neighbourOf(const Trace& trace, EventId id, int steps) {
  const EventPlace place = trace.locate(id);
  const int64_t index = int64_t{place.index} + steps;
  if (index < 0 || index >= trace.tracks()[place.track].rows[place.row].size()) return {};
  return id - place.index + static_cast<uint32_t>(index);
}

std::optional<EventId> eventAt(const Trace& trace, const Track& track, uint32_t row, Picos time,
                               Picos tolerance) {
  if (row >= displayRowCount(track)) return {};
  if (track.kind == TrackKind::kCounter) return sampleAt(track, track.series[row], time, tolerance);
  const uint32_t after = track.rows[row].firstStartingFrom(time - track.shift + 1);
  std::optional<EventId> nearest;
  for (uint32_t index = after > 0 ? after - 1 : 0; index <= after && index < track.rows[row].size();
       ++index) {
    const Event event = RowCursor(trace.types, track, row, index).take();
    const Picos distance = std::max({Picos{0}, event.start - time, time - event.end()});
    if (distance > tolerance) continue;
    nearest = event.id;
    tolerance = distance - 1;
  }
  return nearest;
}

}  // namespace tracelane
