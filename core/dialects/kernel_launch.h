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
  double occupancyPercent = kUnknown;
};

KernelLaunch readKernelLaunch(const Trace& trace, const EventRef& kernel);

}  // namespace tracelane
