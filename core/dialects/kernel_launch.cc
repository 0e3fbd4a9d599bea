#include "core/dialects/kernel_launch.h"

#include <algorithm>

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

}  // namespace

KernelLaunch readKernelLaunch(const Trace& trace, const EventRef& kernel) {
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
  launch.occupancyPercent = number(Field::kAchievedOccupancy);
  return launch;
}

}  // namespace tracelane
