#pragma once

#include <functional>
#include <vector>

#include "core/analysis/findings/cause.h"

namespace tracelane {

// A step that is slow, or that holds something unusual.
struct Delay {
  const Step* step;
  // What a step of its kind and size usually takes at that point of the run.
  Picos expected;
  Picos cost;
  Cause cause;
  // False where an unusual event left the step's length as it is.
  bool slow = true;
  bool examined = true;
  // The steps that it was compared with.
  std::vector<const Step*> ordinary;
  // A subquery for `expected`. It may list all steps, so it is made only for a delay that is told.
  std::function<std::string()> expectedSql;
};

// Compares each of the steps of one kind on one host with ordinary ones.
void findDelays(FindingContext& context, std::vector<MeasuredStep> steps,
                std::vector<Delay>& delays);

}  // namespace tracelane
