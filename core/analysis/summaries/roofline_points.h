#pragma once

#include <string>
#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// An op whose cost is known, against the peaks of its device.
struct RooflinePoint : OpSums {
  std::string_view category;
  std::string operation;
  // Null for the calls of an op with one set of shapes.
  const OpRow* instruction = nullptr;
  const Hardware* hardware = nullptr;
  Precision precision = Precision::k16;
  // At that precision.
  double peakFlopsPerSecond = kUnknown;

  // These three are fractions.
  [[nodiscard]] double computeUse() const { return flopsPerSecond() / peakFlopsPerSecond; }
  [[nodiscard]] double memoryUse() const { return bytesPerSecond() / hardware->peakBytesPerSecond; }
  [[nodiscard]] double efficiency() const {
    return std::isnan(computeUse() + memoryUse()) ? kUnknown : std::max(computeUse(), memoryUse());
  }
  [[nodiscard]] const char* boundBy() const {
    return hardware->boundBy(flops, bytes, peakFlopsPerSecond);
  }
};

// The most time first.
std::vector<RooflinePoint> findRooflinePoints(HostSet& hostSet);
// Why figures are missing from them.
std::vector<std::string> rooflineWarnings(HostSet& hostSet,
                                          const std::vector<RooflinePoint>& points);

}  // namespace tracelane
