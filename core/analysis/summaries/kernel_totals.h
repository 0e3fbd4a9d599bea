#pragma once

#include <string>
#include <vector>

#include "core/dialects/kernel_launch.h"
#include "core/model/host_set.h"

namespace tracelane {

// The runs of one kernel with one launch shape, from one op.
struct KernelTotal : OpSums {
  std::string_view name;
  std::string_view opName;
  KernelLaunch launch;
  // Launches from other ops than `opName` are in the row too.
  bool hasOtherOps = false;
  bool eligible = false;
  Picos shortest = kForever;

  [[nodiscard]] std::string opText() const {
    return std::string(opName).append(hasOtherOps ? " and others" : "");
  }
  [[nodiscard]] bool usesTensorCores() const { return means(name, Meaning::kTensorCoreKernel); }
  [[nodiscard]] bool mayUseTensorCores() const {
    return eligible || (usesTensorCores() && !opName.empty());
  }
};

// The most time first.
std::vector<KernelTotal> findKernelTotals(HostSet& hostSet);

}  // namespace tracelane
