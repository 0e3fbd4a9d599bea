#pragma once

#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

enum class InputStage { kEnqueue, kDemandedRead, kAdvancedRead, kPreprocessing, kUnknown };

struct InputOp : OpSums {
  std::string_view name;
  InputStage stage = InputStage::kUnknown;

  [[nodiscard]] std::string_view stageName() const;
};

// The most self time first.
std::vector<InputOp> findInputOps(HostSet& hostSet);

}  // namespace tracelane
