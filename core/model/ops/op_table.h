#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/model/ops/tally_pass.h"
#include "core/model/run_model.h"

namespace tracelane {

// What the rows of every table of ops add up.
struct OpSums {
  double count = 0;
  PicoSum total = 0;
  PicoSum self = 0;
  double flops = 0;
  double bytes = 0;
  // The longest event, which leads from the row to the timeline.
  EventId event = kNoEvent;
  Picos longest = -1;

  static OpSums of(const Tally& tally);
  void add(const OpSums& other);

  [[nodiscard]] PicoSum mean() const { return total / count; }
  [[nodiscard]] PicoSum meanSelf() const { return self / count; }
  [[nodiscard]] double flopsPerByte() const { return flops / bytes; }
  [[nodiscard]] double flopsPerSecond() const { return flops / total * kPicosPerSecond; }
  [[nodiscard]] double bytesPerSecond() const { return bytes / total * kPicosPerSecond; }
  [[nodiscard]] double gigaflopsPerSecond() const { return flops / toMicros(total) / 1e3; }
  [[nodiscard]] double gibibytesPerSecond() const {
    return bytes / toMicros(total) * 1e6 / (1 << 30);
  }
};

struct OpRow : OpSums {
  bool onDevice = false;
  bool eager = false;
  // The framework op.
  std::string_view name;
  std::string_view type;
  PicoSum kernelTime = 0;
  PicoSum tensorCoreTime = 0;

  // These describe an instruction: an XLA op, one kernel of a framework op, or a host op.
  std::string_view instruction;
  std::string_view category;
  OpOrigin origin;
  // To read further arguments from.
  EventRef example;
};

struct OpTable {
  // Both have the most self time first.
  std::vector<OpRow> instructions;
  std::vector<OpRow> frameworkOps;
  // The time between ops, as rows like theirs.
  OpRow hostIdle;
  OpRow deviceIdle;

  [[nodiscard]] PicoSum selfTime(bool onDevice) const;
  [[nodiscard]] PicoSum idleTime(bool onDevice) const {
    return (onDevice ? deviceIdle : hostIdle).self;
  }
  // The side whose ops tell what the program costs: the device, where there is one.
  [[nodiscard]] bool hasDeviceOps() const;
};

// The op that a tally's events belong to, if any.
std::optional<OpRow> describeOp(RunModel& model, HostId host, const HostTallies& hostTallies,
                                const Tally& tally);

// Sums the ops of any number of hosts.
class OpTableBuilder {
 public:
  explicit OpTableBuilder(RunModel& model) : model_(&model) {}

  void add(HostId host, const HostTallies& hostTallies);
  OpTable finish() &&;

 private:
  RunModel* model_;
  OpTable table_;
  KeyTable instructionIndex_;
  // By the name of a PyTorch op: the calls that launched anything, and their cost.
  KeyTable launcherIndex_;
  std::vector<OpSums> launchers_;
};

// For each tally of a PyTorch op: the device's work for it and for the ops inside it.
struct TorchWork {
  PicoSum ownDeviceTime = 0;
  PicoSum deviceTime = 0;
  PicoSum tensorCoreTime = 0;
  // Of all its calls. Known only for the outermost op that has a cost, so nothing counts twice.
  double flops = kUnknown;
  double bytes = kUnknown;
};
std::vector<TorchWork> torchWorkOf(const Trace& trace, const Roles& roles,
                                   const HostTallies& hostTallies);

}  // namespace tracelane
