#pragma once

// What the overview, the input analysis and the pod viewer share.

#include <array>
#include <string>

#include "core/xprof/step_categories.h"
#include "core/xprof/tool.h"

namespace tracelane {

struct CategoryText {
  const char* label;
  // As in "<key>_time_ms_avg".
  const char* key;
  // In the step table, and in the pod viewer's.
  const char* columnId;
  const char* podColumnId;
  const char* podLabel;
};
extern const std::array<CategoryText, category::kCount> kCategoryTexts;

struct Verdict {
  std::string_view level;
  std::string statement;
};

// Each step stands for the host on which it took longest.
struct StepSummary {
  explicit StepSummary(HostSet& hostSet);

  // A row for each step, with the summary's figures as properties.
  [[nodiscard]] DataTable table(HostSet& hostSet) const;

  std::vector<CategorisedStep> steps;
  // "host", "both", "device" or "unknown".
  Verdict input;
  // "high", "moderate" or "no".
  Verdict kernelLaunch;
  Verdict collectives;
  Verdict allOther;
};

// What a reader of a step table should be told.
std::vector<std::string> stepWarnings(HostSet& hostSet);

}  // namespace tracelane
