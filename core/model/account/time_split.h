#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/base/time.h"

namespace tracelane {

// The six parts that every step is divided into.
namespace part {
enum Part : uint8_t { kInput, kCompute, kCommunication, kLaunch, kCompilation, kIdle, kCount };
constexpr std::array<const char*, kCount> kNames = {"input",  "compute",     "communication",
                                                    "launch", "compilation", "idle"};
constexpr std::array<const char*, kCount> kPhrases = {"waiting for input",     "compute",
                                                      "exposed communication", "launch overhead",
                                                      "compilation",           "idle time"};
}  // namespace part

// Why an instant went as it did. Where several hold, the earliest here wins: so a host's doings
// count only while its device has nothing to do.
namespace reason {
enum Reason : uint8_t {
  kCompute,
  kCollective,
  kCompilation,
  kLoader,
  kCopyIn,
  kCopyOut,
  kCopyWithin,
  kCopyWait,
  // An op that computes on a host with no device.
  kHostCompute,
  kHostCollective,
  kBlockingCopy,
  kRuntimeCall,
  // An op that computes on the host while its device has nothing to do.
  kHostOp,
  kLaunch,
  kSync,
  // A host with no device, in an annotation or a frame.
  kHostCode,
  // The same with a device, which gets no work meanwhile.
  kBetweenOps,
  kSleep,
  kUnrecorded,
  kCount,
};

struct Description {
  std::string_view name;
  part::Part part;
};

constexpr std::array<Description, kCount> kDescriptions = {{
    {"compute", part::kCompute},         {"collective", part::kCommunication},
    {"compilation", part::kCompilation}, {"loader", part::kInput},
    {"copy to device", part::kInput},    {"copy to host", part::kCompute},
    {"copy on device", part::kCompute},  {"wait for a copy", part::kIdle},
    {"compute on host", part::kCompute}, {"collective on host", part::kCommunication},
    {"blocking copy", part::kIdle},      {"long runtime call", part::kIdle},
    {"op on host", part::kIdle},         {"launch", part::kLaunch},
    {"synchronisation", part::kIdle},    {"code on host", part::kCompute},
    {"code between ops", part::kIdle},   {"sleep", part::kIdle},
    {"unrecorded", part::kIdle},
}};
}  // namespace reason

// Where one stretch of a device's time went. The reasons add up to it, and so do the parts.
struct TimeSplit {
  std::array<Picos, reason::kCount> reasons{};
  // Of the time that the device waits for launches: that which follows a wait of the host for it.
  Picos idleAfterSync = 0;
  double syncCount = 0;

  [[nodiscard]] Picos part(part::Part which) const;
  [[nodiscard]] Picos duration() const;
  [[nodiscard]] Picos deviceBusy() const;
};

// Averages splits. The sums cannot wrap, however many there are.
class SplitMean {
 public:
  void add(const TimeSplit& split, double weight = 1);
  // Scaled to add up to exactly `duration`.
  [[nodiscard]] TimeSplit over(Picos duration) const;
  [[nodiscard]] Picos duration() const;

 private:
  std::array<PicoSum, reason::kCount> reasons_{};
  PicoSum idleAfterSync_ = 0;
  double syncCount_ = 0;
  double weight_ = 0;
};

}  // namespace tracelane
