#pragma once

#include <string>
#include <vector>

#include "core/analysis/diff/run_summary.h"
#include "core/base/numbers.h"

namespace tracelane {

struct Change {
  enum class Status { kChanged, kNoise, kAppeared, kGone };

  std::string name;
  // Unknown on the side that lacks it.
  double a = kUnknown;
  double b = kUnknown;
  double delta = 0;
  // A change up to this size is noise.
  double spread = 0;
  Status status = Status::kNoise;
  // Measurement's, of either run.
  uint8_t flags = 0;

  [[nodiscard]] double percent() const { return a > 0 ? 100 * (b - a) / a : kUnknown; }
};

Change changeBetween(const Measurement& a, const Measurement& b);
// Pairs them by name. The largest real change comes first, and noise last.
std::vector<Change> compare(const Measurements& a, const Measurements& b);

}  // namespace tracelane
