#include "core/query/self_times.h"

namespace tracelane {

TimeRange widenedToWholeEvents(const Trace& trace, const Track& track, TimeRange range) {
  TimeRange wide = range;
  for (uint32_t row = 0; row < track.rows.size(); ++row) {
    const auto [from, to] = eventsMeeting(track, row, range);
    if (from == to) continue;
    wide.start = std::min(wide.start, RowCursor(trace.types, track, row, from).take().start);
    wide.end = std::max(wide.end, RowCursor(trace.types, track, row, to - 1).take().end());
  }
  return wide;
}

size_t NestingScan::depthBound() const {
  size_t bound = 0;
  for (const Track* track : tracks_) bound = std::max(bound, track->rows.size());
  return bound;
}

}  // namespace tracelane
