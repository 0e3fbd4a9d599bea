#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/diff/change.h"
#include "core/analysis/diff/run_summary.h"

namespace tracelane {

// Each list has the largest real change first, and noise last.
struct Diff {
  // False where either run has no steps, so that whole profiles are compared.
  bool perStep = true;
  // Then kernels and runtime calls do not match by name, and device time is told first.
  bool devicesDiffer = false;
  std::string summary;
  // What recurs, over all kinds.
  Change time;
  std::optional<Change> median;
  std::optional<Change> mean;
  std::optional<Change> p99;
  std::optional<Change> peakMemory;
  // The sum of all work on the devices, where both runs have any.
  std::optional<Change> deviceTime;
  std::vector<Change> kinds;
  std::vector<Change> devices;
  std::vector<Change> parts;
  std::vector<Change> families;
  std::vector<Change> shapes;
  std::vector<Change> modules;
  std::vector<Change> ops;
  std::vector<Change> kernels;
  std::vector<Change> memory;
  std::vector<Change> memoryRoles;
  std::vector<Change> memoryOwners;
  // False where either is a snapshot or a program, so that only memory is compared.
  bool hasTimes = true;
};

Diff diff(const RunSummary& a, const RunSummary& b);

}  // namespace tracelane
