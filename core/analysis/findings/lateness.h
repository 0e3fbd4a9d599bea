#pragma once

#include <vector>

#include "core/analysis/findings/finding_context.h"

namespace tracelane {

// One device, or one host without any, in one step.
struct Turn {
  const SharedStep* shared;
  const MeasuredStep* ref;
  DeviceIndex device;
  // From the end of the previous step.
  TimeRange lead;
  // Against the median of the others.
  double lateMs = 0;
  // What the others waited meanwhile.
  double waitedMs = 0;
  bool lateBeforeStep = false;
  // Its own work is like the others', and only their waits in collectives show that it is late.
  bool onlyArrivesLate = false;
  // It computes longer than the other stages of a pipeline, which wait without a collective.
  bool isHeavyStage = false;
};

// For each device, its steps. Only durations are compared, so the hosts' clocks need not agree.
std::vector<std::vector<Turn>> measureLateness(FindingContext& context);

}  // namespace tracelane
