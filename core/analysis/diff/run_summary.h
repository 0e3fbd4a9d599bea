#pragma once

#include <string>
#include <vector>

#include "core/base/json_value.h"
#include "core/base/json_writer.h"

namespace tracelane {

// What a diff needs of one run. Two runs may live in different engines, so it travels as JSON.
// Times are in milliseconds, and memory is in bytes.

struct Measurement {
  enum Flag : uint8_t {
    kOnDevice = 1,
    // The host only waits in it for the device.
    kWaits = 2,
    // Only one step or two have it.
    kOneOff = 4,
    // It lasts until its last member arrives.
    kCollective = 8,
  };

  std::string name;
  double value = 0;
  // Between steps.
  double spread = 0;
  uint8_t flags = 0;
};

using Measurements = std::vector<Measurement>;

// Where the time of a step, or of a whole profile, goes on one host on average.
struct Breakdown {
  Measurements parts;
  Measurements ops;
  Measurements kernels;
  Measurements devices;
  // As in OwnerLedgers.
  Measurements families;
  Measurements shapes;
  Measurements modules;
};

// The steps of one size. All have size 0 unless they are a server's.
struct SizeGroup {
  double size = 0;
  double count = 0;
  // What recurs of the time from step to step.
  double periodMs = 0;
  double spreadMs = 0;
};

// The steps of one marker, such as "train" or "decode", whatever else each holds. How often each
// marker comes depends on what was recorded; how often its steps hold an optimizer does not.
struct MarkerSummary {
  std::string name;
  double count = 0;
  double medianMs = 0;
  double medianSpreadMs = 0;
  double totalMs = 0;
  // By size.
  std::vector<SizeGroup> sizes;
  // The time from step to step of each of its kinds.
  Measurements kinds;
  Breakdown perStep;
};

struct RunSummary {
  static RunSummary read(const JsonValue& json);
  void write(JsonWriter& out) const;

  bool inferred = false;
  bool hasDevice = false;
  // Its type, as in "NVIDIA H100 80GB HBM3". Empty where it is not recorded.
  std::string device;
  // The costliest first. Empty without steps.
  std::vector<MarkerSummary> markers;
  // Of the time from step to step, one-offs included.
  double meanMs = 0;
  double p99Ms = 0;

  double deviceBusyMs = 0;
  double anyBusyMs = 0;
  Breakdown whole;
  Measurements memory;
  // At the highest peak.
  Measurements memoryRoles;
  Measurements memoryOwners;
  bool hasTimeline = true;
};

constexpr std::string_view kNoOp = "(no op)";
constexpr std::string_view kNoModule = "(no module)";
constexpr std::string_view kBetweenSteps = "between steps";
// After the name of an op on the host, in a profile that has a device.
constexpr std::string_view kHostSuffix = " (host)";

}  // namespace tracelane
