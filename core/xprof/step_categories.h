#pragma once

#include <array>
#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// XProf's account of a step. It pools a host's devices, and ranks what runs at once in its own way,
// so its figures are not those of Tracelane's parts.

namespace category {
// In the order of its step table.
enum Category : uint8_t {
  kDeviceCompute,
  kDeviceToDevice,
  kCollectives,
  kHostCompute,
  kKernelLaunch,
  kInput,
  kOutput,
  kCompilation,
  kOther,
  kCount
};
}  // namespace category

struct CategorisedStep {
  const Step* step = nullptr;
  Picos duration = 0;
  // They add up to the duration.
  std::array<Picos, category::kCount> times{};
};

// For each step that hosts share, its record on each of them.
std::vector<std::vector<CategorisedStep>> categoriseSteps(HostSet& hostSet);

}  // namespace tracelane
