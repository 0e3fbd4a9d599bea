#pragma once

#include <vector>

#include "core/analysis/findings/finding_context.h"

namespace tracelane {

// An event that takes far more of one step than of the others.
struct OutlierEvent {
  // Of its step, among those that were searched.
  size_t place;
  // As in LabelTime.
  uint64_t key;
  Picos time;
};

// Finds them among the events of at least `least`, which the rows' summaries lead to without a look
// at the rest. The longest come first.
std::vector<OutlierEvent> findOutlierEvents(FindingContext& context,
                                            const std::vector<MeasuredStep>& steps, Picos least);

}  // namespace tracelane
