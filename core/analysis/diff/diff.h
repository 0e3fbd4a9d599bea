#pragma once

#include <string>
#include <vector>

#include "core/analysis/diff/run_summary.h"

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

  [[nodiscard]] double percent() const { return a > 0 ? 100 * (b - a) / a : kUnknown; }
};

// Each list has the largest real change first, and noise last.
struct Diff {
  // False where either run has no steps, so that whole profiles are compared.
  bool perStep = true;
  std::string summary;
  Change time;
  std::vector<Change> parts;
  std::vector<Change> ops;
  std::vector<Change> kernels;
  std::vector<Change> memory;
};

Diff diff(const RunSummary& a, const RunSummary& b);

}  // namespace tracelane
