#pragma once

#include <functional>
#include <vector>

#include "core/model/account/time_split.h"
#include "core/model/ops/tallies.h"

namespace tracelane {

class RunModel;

// All that the tools and findings need of one host, from a single pass over its events.
struct HostMeasurements {
  std::vector<Tally> tallies;
  // One for each step's window.
  std::vector<TimeSplit> steps;
  // For each step, the exposed communication from the host's start to the step's.
  std::vector<Picos> communicationBefore;
  TimeSplit whole;
  // Longest first, and counted from the host's first event.
  std::vector<TimeRange> deviceGaps;
  // From each thread's first op to its last, summed.
  PicoSum threadSpans = 0;
  // From each device's first work to its last, summed.
  PicoSum deviceSpans = 0;
  size_t activeDevices = 0;
};

HostMeasurements measureHost(RunModel& model, HostId host);

// Makes the same pass again, and tells each event's tally. A track's events come in time order.
using TallyObserver = std::function<void(const Track&, const Event&, TallyIndex)>;
void replayTallies(RunModel& model, HostId host, const TallyObserver& observer);

}  // namespace tracelane
