#pragma once

#include <vector>

#include "core/analysis/model/tallies.h"
#include "core/analysis/model/time_split.h"
#include "core/derive/derived.h"

namespace tracelane {

// All that the tools and findings need of one host, from a single pass over its events.
struct Workload {
  std::vector<Tally> tallies;
  // One for each step's window.
  std::vector<TimeSplit> steps;
  TimeSplit whole;
  // Longest first, and counted from the host's first event.
  std::vector<TimeRange> deviceGaps;
  // From each thread's first op to its last, summed.
  Picos threadSpans = 0;
  // From each device's first work to its last, summed.
  Picos deviceSpans = 0;
  size_t activeDevices = 0;
};

Workload measureWorkload(Derived& derived, HostId host);

}  // namespace tracelane
