#pragma once

#include <string>
#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

enum class OpGrouping { kProgram, kCategory, kProvenance };

// Empty text stands for kProgram. Throws for an unknown one.
OpGrouping opGroupingNamed(std::string_view name);

// Its `total` is the self time of all the ops below it.
struct OpNode : OpSums {
  std::string name;
  // Null for a group.
  const OpRow* op = nullptr;
  // The most time first.
  std::vector<uint32_t> children;
};

// The ops of the device, or without one of the host. The root comes first.
std::vector<OpNode> buildOpTree(HostSet& hostSet, OpGrouping grouping);

}  // namespace tracelane
