#pragma once

#include <algorithm>
#include <vector>

#include "core/store/trace.h"

namespace tracelane {

// Calls `visit(event, depth, takenFromParent)` for a track's events that meet a range, in time
// order. An event's self time is its duration less what its children take, and children that
// overlap one another take their union.
template <class Visit>
void walkNesting(const Trace& trace, const Track& track, TimeRange range, Visit visit) {
  std::vector<Picos> coveredUntil(track.rows.size() + 1);
  for (NestingCursor cursor(trace.types, track, range); cursor.next();) {
    const Event& event = cursor.event();
    const size_t depth = cursor.depth();
    coveredUntil[depth] = event.start;
    Picos taken = 0;
    if (depth > 0) {
      Picos& until = coveredUntil[depth - 1];
      taken = std::max<Picos>(0, event.end() - std::max(until, event.start));
      until = std::max(until, event.end());
    }
    visit(event, depth, taken);
  }
}

// The range that holds every event that meets `range`, and so all their children too.
TimeRange widenedToWholeEvents(const Trace& trace, const Track& track, TimeRange range);

}  // namespace tracelane
