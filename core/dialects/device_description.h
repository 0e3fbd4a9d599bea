#pragma once

#include <string>

#include "core/base/numbers.h"
#include "core/store/trace.h"

namespace tracelane {

// What a profile says of a GPU. Each part is empty or unknown where it does not.
struct GpuDescription {
  std::string name;
  // The same without a slice's profile or, where no name is recorded, as the figures give it away.
  std::string model;
  bool isAmd = false;
  // Ten times the major version of the compute capability, plus the minor one.
  double capability = kUnknown;
  double multiprocessors = kUnknown;
  double memoryBytes = kUnknown;
  double clockHertz = kUnknown;
  double bytesPerSecond = kUnknown;
  // Of a MIG slice, such as "3g.40gb": its sevenths of the compute, and its memory.
  double sliceUnits = kUnknown;
  double sliceGigabytes = kUnknown;
};

GpuDescription describeGpu(const Trace& trace, const Process& device);

}  // namespace tracelane
