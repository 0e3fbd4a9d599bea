#pragma once

// Findings from the owners of blocks, for snapshots and compiled programs.

#include "core/analysis/findings/finding_context.h"
#include "core/model/memory/memory_map.h"

namespace tracelane {

// The fullest allocator of any snapshot or, in a profile of programs alone, the largest program.
// Null where there is neither. It may pause.
const MemoryMap* fullestOwnedMap(HostSet& hostSet);

// "40% activations, 30% parameters". Empty where no role is known.
std::string describeRoles(const MemoryMap& map, Moment moment);

}  // namespace tracelane
