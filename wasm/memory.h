#pragma once

#include <cstdint>

namespace tracelane {

// Makes allocations fail below the module's own 4 GiB.
void limitMemory(uint64_t mostBytes);

}  // namespace tracelane
