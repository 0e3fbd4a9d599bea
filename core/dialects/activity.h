#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tracelane {

// What an event's time is spent on. Breakdowns of a step are built from these.
enum class Activity : uint8_t {
  kNone,

  // On a device.
  kCompute16,
  kCompute32,
  kCopyIn,
  // A copy to the device, spelt "MemcpyH2D", which XProf's step table counts as compute.
  kCopyInAsCompute,
  kCopyOut,
  kCopyWithin,
  kCollective,
  // Work that the file's own grouping leaves out of every step.
  kUngrouped,

  // On a host.
  kXlaOp,
  kInput,
  kCompile,
  kHostCollective,
  kHostCopyIn,
  kLaunch,
  kSync,
  kOp,
  kHostOther,
};
constexpr size_t kActivityCount = static_cast<size_t>(Activity::kHostOther) + 1;

inline bool isOnDevice(Activity activity) {
  return activity != Activity::kNone && activity < Activity::kXlaOp;
}

// `category` is the event's own, or its HLO category.
Activity deviceActivity(std::string_view name, std::string_view category);
// A quick test that every collective's name passes, on a host or on a device.
bool mayNameCollective(std::string_view name);
// For an instruction that XLA runs on the CPU.
Activity xlaCpuActivity(std::string_view name);
// For TensorFlow's and PyTorch's ops.
Activity opActivity(std::string_view name);
Activity runtimeCallActivity(std::string_view name);
Activity pythonFrameActivity(std::string_view name);
// For the user's annotations and the frameworks' own.
Activity annotationActivity(std::string_view name);

}  // namespace tracelane
