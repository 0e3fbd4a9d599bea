#pragma once

#include <cstddef>
#include <vector>

namespace tracelane {

// What a figure comes to in a step, leaving out what happened only once.
struct Recurring {
  double value = 0;
  double spread = 0;
  // It is in so few steps that `value` only shares a one-off out among all.
  bool isOneOff = false;
};

// The median, which noise hardly moves, plus the excess of the slow steps where these recur. Steps
// without a sample count as 0.
Recurring recurringOf(std::vector<double> samples, size_t stepCount);

}  // namespace tracelane
