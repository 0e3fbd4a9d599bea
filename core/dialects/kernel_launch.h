#pragma once

#include <string>

#include "core/base/numbers.h"
#include "core/dialects/fields.h"

namespace tracelane {

// How a kernel was launched. Each part is empty or unknown where the profile does not say.
struct KernelLaunch {
  // "x,y,z"
  std::string grid;
  std::string block;
  double registers = kUnknown;
  double sharedBytes = kUnknown;
  // The most warps that the launch shape lets a multiprocessor hold, of all that it could.
  double occupancyPercent = kUnknown;
};

// What one multiprocessor of a GPU holds. Each is unknown where the profile does not say.
struct MultiprocessorLimits {
  double threads = kUnknown;
  double registers = kUnknown;
  double sharedBytes = kUnknown;
  // Ten times the major version of the compute capability, plus the minor one.
  double capability = kUnknown;
};

// The product of the sizes of a grid or a block. Unknown for none.
double volumeOf(std::string_view dimensions);

// Of the host's first GPU.
MultiprocessorLimits readMultiprocessorLimits(const Trace& trace, const Host& host);
KernelLaunch readKernelLaunch(const Trace& trace, const EventRef& kernel,
                              const MultiprocessorLimits& limits);

}  // namespace tracelane
