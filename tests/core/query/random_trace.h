#pragma once

#include <algorithm>
#include <vector>

#include "core/store/trace.h"
#include "tests/core/support/load.h"
#include "tests/core/support/random_json.h"

namespace tracelane {

inline std::unique_ptr<Trace> randomTrace(Random& random, size_t eventCount) {
  return loadBytes(jsonTraceOf(randomJsonEvents(random, eventCount)));
}

inline TimeRange randomRange(Random& random, const Trace& trace) {
  const Picos length = 1 + (trace.duration() >> random.below(8));
  const Picos start = random.below(trace.duration() + length) - length;
  return {start, start + length};
}

inline std::vector<Event> eventsOfRow(const Trace& trace, const Track& track, uint32_t row) {
  std::vector<Event> events;
  for (RowCursor cursor(trace.types, track, row); !cursor.atEnd();) events.push_back(cursor.take());
  return events;
}

}  // namespace tracelane
