#pragma once

#include <vector>

#include "core/query/checkpoint.h"
#include "core/query/scope.h"

namespace tracelane {

struct FlameNode {
  StringId name;
  // An index into the same list, or -1 for a root.
  int32_t parent;
  uint32_t count = 0;
  double totalPs = 0;
  double selfPs = 0;
};

// Call paths merged by name, parents first. It covers the same events as `statistics`.
std::vector<FlameNode> flameGraph(const Trace& trace, const Scope& scope,
                                  Checkpoint* checkpoint = nullptr);

}  // namespace tracelane
