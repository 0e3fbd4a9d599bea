#pragma once

#include <cstddef>
#include <cstdint>

namespace tracelane {

// What an event's time is spent on. The account of a step is built from these.
enum class Activity : uint8_t {
  kNone,

  // On a device.
  kCompute,
  kCopyIn,
  kCopyOut,
  kCopyWithin,
  // For a copy that it started earlier.
  kCopyWait,
  kCollective,

  // On a host.
  kXlaOp,
  kInput,
  kCompile,
  kHostCollective,
  kHostCopyIn,
  kLaunch,
  kSync,
  kOp,
  kWait,
  kHostOther,
};

constexpr size_t kActivityCount = static_cast<size_t>(Activity::kHostOther) + 1;

}  // namespace tracelane
