#pragma once

#include <functional>

#include "core/analysis/findings/cause.h"

namespace tracelane {

// What the finders of a typical step's costly parts share.

// A part of some subjects that passes a threshold.
struct CostlyPart {
  // The one in which it costs most, or null where it passes in none.
  const Subject* subject = nullptr;
  Picos time = 0;
  // Over the whole profile.
  Picos cost = 0;
  // The same time, from the columns of `step_kinds` and `whole_profile`.
  std::string_view sql;

  explicit operator bool() const { return subject != nullptr; }
};

CostlyPart weighPart(const FindingContext& context, double leastShare, std::string_view sql,
                     const std::function<Picos(const TimeSplit&)>& timeOf);

// Starts a finding: "The typical step spends 4 ms (30%) <phrase>", without its full stop.
Finding& reportPart(FindingContext& context, std::string_view code, const CostlyPart& part,
                    std::string_view label, std::string_view phrase);

// The label with the most time of those that `wanted` passes, the steps' own threads first.
Cause largestLabel(const TimeByLabel& times, const std::function<bool(const LabelTime&)>& wanted);
// Ends the summary with ", most of all in <cause>."
void finishWith(FindingContext& context, Finding& finding, const Cause& cause);

}  // namespace tracelane
