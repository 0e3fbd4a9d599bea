#pragma once

#include <array>
#include <span>
#include <string>

#include "core/dialects/torch_cost.h"
#include "core/model/ops/tallies.h"

namespace tracelane {

// Of dense matrix products, in FLOPs a second, by precision.
using Peaks = std::array<double, kPrecisionCount>;
constexpr Peaks kUnknownPeaks = {kUnknown, kUnknown, kUnknown, kUnknown, kUnknown, kUnknown};

// What the user says of the devices. It wins over the profile.
struct HardwareChoice {
  // One of `deviceModels`, or empty.
  std::string device;
  Peaks peaks = kUnknownPeaks;
  double bytesPerSecond = kUnknown;
};

struct Hardware {
  // kHost where there is no accelerator.
  ProcessKind kind = ProcessKind::kHost;
  std::string deviceType = "CPU";
  size_t deviceCount = 0;
  // Of one device, at the precision that most of the program's products have.
  double peakFlopsPerSecond = kUnknown;
  Precision precision = Precision::k16;
  double peakBytesPerSecond = kUnknown;
  Peaks peaks = kUnknownPeaks;
  // Where the peaks are from.
  std::string source;
  double multiprocessors = kUnknown;
  bool isAmd = false;

  [[nodiscard]] double peakAt(Precision of) const { return peaks[static_cast<size_t>(of)]; }
  // What products of these inputs ran at, given their kernels and the rate that they reached.
  [[nodiscard]] Precision precisionOf(Precision inputs, bool onTensorCores,
                                      double flopsPerSecond) const;
  // "Compute", "HBM" or "Unknown", for work with this many FLOPs and bytes.
  [[nodiscard]] const char* boundBy(double flops, double bytes) const {
    return boundBy(flops, bytes, peakFlopsPerSecond);
  }
  [[nodiscard]] const char* boundBy(double flops, double bytes, double peak) const;
};

Hardware describeHardware(const Trace& trace, const Roles& roles, std::span<const HostId> hosts,
                          const HardwareChoice& choice = {});

}  // namespace tracelane
