#pragma once

#include <vector>

#include "core/analysis/findings/inquiry.h"

namespace tracelane {

// An event that takes far more of one step than of the others.
struct Oddity {
  const Step* step;
  // As in LabelTime.
  uint64_t key;
  Picos time;
};

// Finds them among the events of at least `least`, which the rows' summaries lead to without a look
// at the rest. The longest come first.
std::vector<Oddity> findOddities(Inquiry& inquiry, const std::vector<StepRef>& steps, Picos least);

}  // namespace tracelane
