#pragma once

#include <span>
#include <string>

#include "core/analysis/model/tallies.h"

namespace tracelane {

struct Hardware {
  // kHost where there is no accelerator.
  ProcessKind kind = ProcessKind::kHost;
  std::string deviceType = "CPU";
  size_t deviceCount = 0;
  // Of one device. For a GPU, the rate of dense 16-bit matrix products.
  double peakFlopsPerSecond = kUnknown;
  double peakBytesPerSecond = kUnknown;

  // "Compute", "HBM" or "Unknown", for work with this many FLOPs and bytes.
  [[nodiscard]] const char* boundBy(double flops, double bytes) const;
};

Hardware describeHardware(const Trace& trace, const Roles& roles, std::span<const HostId> hosts);

}  // namespace tracelane
