#pragma once

#include "core/model/memory/memory_map.h"

namespace tracelane {

// Gives a role to each recorded block that has none, from the phase that it was allocated in and
// the phases that it lives to see.
void inferRoles(MemoryMap& map);

}  // namespace tracelane
