#pragma once

#include <array>
#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// What the main kind of step usually looks like, unmoved by the odd slow one.
struct TypicalStep {
  explicit TypicalStep(HostSet& hostSet);

  // The kind that takes the most time: training rather than evaluation. In order of their start.
  std::vector<SharedStep> steps;
  // The median, with each step on its slowest host.
  Picos duration = 0;
  // The middle half of the steps, averaged and scaled to add up to `duration`.
  TimeSplit split;
  // A step of about that duration. Null without steps.
  const Step* example = nullptr;
};

}  // namespace tracelane
