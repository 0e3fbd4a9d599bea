#pragma once

#include <span>
#include <string>

#include "core/model/ops/tallies.h"

namespace tracelane {

struct Hardware {
  // kHost where there is no accelerator.
  ProcessKind kind = ProcessKind::kHost;
  std::string deviceType = "CPU";
  size_t deviceCount = 0;
  // Of one device. For a GPU, the rate of dense 16-bit matrix products.
  double peakFlopsPerSecond = kUnknown;
  double peakBytesPerSecond = kUnknown;
  // The rate for 32-bit floats, on tensor cores where the GPU's take them.
  double peakFloat32FlopsPerSecond = kUnknown;
  // Whether `peakFlopsPerSecond` has been set to that, since the program computes in 32 bits.
  bool ratedForFloat32 = false;

  // "Compute", "HBM" or "Unknown", for work with this many FLOPs and bytes.
  [[nodiscard]] const char* boundBy(double flops, double bytes) const;
};

Hardware describeHardware(const Trace& trace, const Roles& roles, std::span<const HostId> hosts);

}  // namespace tracelane
