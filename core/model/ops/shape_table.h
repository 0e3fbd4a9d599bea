#pragma once

#include <string_view>
#include <vector>

#include "core/model/hardware.h"
#include "core/model/ops/op_table.h"

namespace tracelane {

// The calls of one op with one set of input shapes. The sums are of the host's time.
struct ShapeRow : OpSums {
  std::string_view op;
  std::string_view shapes;
  std::string_view types;
  // Of all that these calls launched, through other ops too.
  PicoSum deviceTime = 0;

  PicoSum tensorCoreTime = 0;
  // Whether the profile has a device at all.
  bool hasDevice = false;

  [[nodiscard]] PicoSum knownDeviceTime() const { return hasDevice ? deviceTime : kUnknown; }
  // Unknown for an op that should have run on the device, and launched nothing.
  [[nodiscard]] double workFlopsPerSecond() const {
    return hasDevice && deviceTime == 0 ? kUnknown : work().flopsPerSecond();
  }
  [[nodiscard]] Precision precision(const Hardware& hardware) const;
  // The same sums, with the device's time where there is any.
  [[nodiscard]] OpSums work() const;
};

// Sums the ops of any number of hosts.
class ShapeTableBuilder {
 public:
  explicit ShapeTableBuilder(RunModel& model) : model_(&model) {}

  void add(HostId host, const HostTallies& hostTallies);
  // Most work first.
  std::vector<ShapeRow> finish() &&;

 private:
  RunModel* model_;
  KeyTable index_;
  std::vector<ShapeRow> rows_;
};

}  // namespace tracelane
