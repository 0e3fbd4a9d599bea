#pragma once

#include <string>
#include <string_view>

#include "core/dialects/roles.h"

namespace tracelane {

// What a memory event says about its block.
struct Allocation {
  std::string_view op;
  std::string_view region;
  std::string_view shape;
  std::string dataType = "INVALID";
  int64_t requestedBytes = 0;
  int64_t allocationBytes = 0;
};

Allocation describeAllocation(const Trace& trace, const Roles& roles, const Event& event);

}  // namespace tracelane
