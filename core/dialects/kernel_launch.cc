#include "core/dialects/kernel_launch.h"

#include <algorithm>

#include "core/base/json_value.h"
#include "core/base/names.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

// "x,y,z", from "8,2" or "[8, 2, 1]". Empty where the launch does not say.
std::string dimensionsOf(std::string_view text) {
  std::string dimensions;
  for (const char c : text) {
    if (isDigit(c) || c == ',') dimensions += c;
  }
  while (!dimensions.empty() && std::count(dimensions.begin(), dimensions.end(), ',') < 2) {
    dimensions += ",1";
  }
  return dimensions;
}

void readKernelDetails(std::string details, KernelLaunch& launch) {
  std::replace(details.begin(), details.end(), '\n', ' ');
  for (std::string_view rest = details; !rest.empty();) {
    std::string_view value = takePart(rest, " ");
    const std::string_view key = takePart(value, ":");
    const double number = parseDouble(value).value_or(kUnknown);
    if (key == "regs") launch.registers = number;
    if (key == "occ_pct") launch.occupancyPercent = number;
    if (key == "grid") launch.grid = dimensionsOf(value);
    if (key == "block") launch.block = dimensionsOf(value);
    if (isAnyOf(key, {"static_shared", "dynamic_shared", "shm"})) {
      launch.sharedBytes = std::fmax(launch.sharedBytes, 0) + number;
    }
  }
}

double roundedUp(double value, double unit) { return std::ceil(value / unit) * unit; }

// By NVIDIA's rules for handing out registers and shared memory.
double theoreticalOccupancy(const KernelLaunch& launch, const MultiprocessorLimits& limits) {
  constexpr double kWarpThreads = 32;
  constexpr double kRegistersPerGrant = 256;
  // The registers are in four banks, and a warp's lie in one.
  constexpr double kRegisterBanks = 4;
  const double threads = volumeOf(launch.block);
  if (!(threads > 0) || std::isnan(launch.registers + launch.sharedBytes + limits.threads +
                                   limits.registers + limits.sharedBytes))
    return kUnknown;

  const double warps = std::ceil(threads / kWarpThreads);
  const double mostWarps = limits.threads / kWarpThreads;
  const double warpsByRegisters =
      kRegisterBanks * std::floor(limits.registers / kRegisterBanks /
                                  roundedUp(launch.registers * kWarpThreads, kRegistersPerGrant));
  const double reservedBytes = limits.capability >= 80 ? 1024 : 0;
  double mostBlocks = 32;
  if (limits.capability == 75 || limits.capability == 86 || limits.capability == 87)
    mostBlocks = 16;
  if (limits.capability == 89) mostBlocks = 24;
  const double blocks = std::floor(
      std::min({mostBlocks, mostWarps / warps, warpsByRegisters / warps,
                limits.sharedBytes / roundedUp(launch.sharedBytes + reservedBytes, 128)}));
  return 100 * blocks * warps / mostWarps;
}

}  // namespace

double volumeOf(std::string_view dimensions) {
  double volume = dimensions.empty() ? kUnknown : 1;
  while (!dimensions.empty()) volume *= parseDouble(takePart(dimensions, ",")).value_or(kUnknown);
  return volume;
}

MultiprocessorLimits readMultiprocessorLimits(const Trace& trace, const Host& host) {
  const std::optional<JsonValue> list =
      JsonValue::parse(propertyOf(trace, host.properties, Field::kDeviceList).text());
  if (!list || list->items.empty()) return {};
  const auto number = [&](std::string_view key) {
    return list->items[0][key].number().value_or(kUnknown);
  };
  return {number("maxThreadsPerMultiprocessor"), number("regsPerMultiprocessor"),
          number("sharedMemPerMultiprocessor"),
          10 * number("computeMajor") + number("computeMinor")};
}

KernelLaunch readKernelLaunch(const Trace& trace, const EventRef& kernel,
                              const MultiprocessorLimits& limits) {
  KernelLaunch launch;
  if (const ArgValue details = fieldOf(trace, kernel, Field::kLaunchDetails)) {
    readKernelDetails(details.toString(), launch);
    return launch;
  }
  const auto number = [&](Field field) {
    return fieldOf(trace, kernel, field).number().value_or(kUnknown);
  };
  launch.grid = dimensionsOf(fieldOf(trace, kernel, Field::kGrid).text());
  launch.block = dimensionsOf(fieldOf(trace, kernel, Field::kBlock).text());
  launch.registers = number(Field::kRegistersPerThread);
  launch.sharedBytes = number(Field::kSharedBytes);
  launch.occupancyPercent = theoreticalOccupancy(launch, limits);
  return launch;
}

}  // namespace tracelane
