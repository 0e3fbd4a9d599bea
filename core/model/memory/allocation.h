#pragma once

#include <string>
#include <string_view>

#include "core/model/roles.h"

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

// 0 for no value. Sizes beyond any memory are damage, and would overflow the sums.
inline int64_t boundedBytes(const ArgValue& value) {
  return value.integer().value_or(0) % (int64_t{1} << 48);
}

Allocation describeAllocation(const Trace& trace, const Roles& roles, const Event& event);

}  // namespace tracelane
