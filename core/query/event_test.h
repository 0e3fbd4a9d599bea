#pragma once

#include <functional>

#include "core/store/timings.h"

namespace tracelane {

// Narrows a query to some of its scope's events. An empty one keeps all, and costs nothing.
using EventTest = std::function<bool(const Track& track, const Event& event)>;

// Without its arguments.
inline Event eventOf(const Track& track, uint32_t row, const EventTiming& timing) {
  return {timing.start() + track.shift, timing.duration(), timing.type(),
          track.firstIdOfRow[row] + timing.index()};
}

}  // namespace tracelane
