#pragma once

#include <array>
#include <span>
#include <string_view>

#include "core/dialects/torch_cost.h"

namespace tracelane {

// A GPU's nominal figures, for one device as a program sees it.
struct DeviceModel {
  // A device is of this model if its name has all of these words.
  std::string_view name;
  int multiprocessors;
  int memoryGigabytes;
  double gigabytesPerSecond;
  // Dense matrix products that add up in 32 bits, in the order of Precision. 0 where it has none.
  std::array<double, kPrecisionCount> teraflops;
  std::string_view source;

  [[nodiscard]] bool isAmd() const { return name.starts_with("MI"); }
};

std::span<const DeviceModel> deviceModels();

// Null for a name that fits none. The figures, which may be unknown, tell apart models of one name.
const DeviceModel* findDeviceModel(std::string_view name, double multiprocessors = kUnknown,
                                   double memoryBytes = kUnknown);

}  // namespace tracelane
