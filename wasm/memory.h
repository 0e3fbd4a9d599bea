#pragma once

#include <cstddef>

#include "core/base/error.h"

namespace tracelane {

// Makes allocations fail below the module's own 4 GiB.
void limitMemory(size_t mostBytes);
Error outOfMemory();

}  // namespace tracelane
