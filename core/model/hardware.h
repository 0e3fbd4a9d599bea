#pragma once

#include <array>
#include <span>
#include <string>

#include "core/dialects/torch_cost.h"
#include "core/model/ops/tallies.h"

namespace tracelane {

struct Hardware {
  // kHost where there is no accelerator.
  ProcessKind kind = ProcessKind::kHost;
  std::string deviceType = "CPU";
  size_t deviceCount = 0;
  // Of one device, at the precision that most of the program's products have.
  double peakFlopsPerSecond = kUnknown;
  Precision precision = Precision::k16;
  double peakBytesPerSecond = kUnknown;
  // Dense matrix products, by precision.
  std::array<double, kPrecisionCount> peaks = {kUnknown, kUnknown, kUnknown, kUnknown, kUnknown};

  [[nodiscard]] double peakAt(Precision of) const { return peaks[static_cast<size_t>(of)]; }
  // "Compute", "HBM" or "Unknown", for work with this many FLOPs and bytes.
  [[nodiscard]] const char* boundBy(double flops, double bytes) const {
    return boundBy(flops, bytes, peakFlopsPerSecond);
  }
  [[nodiscard]] const char* boundBy(double flops, double bytes, double peak) const;
};

Hardware describeHardware(const Trace& trace, const Roles& roles, std::span<const HostId> hosts);

}  // namespace tracelane
