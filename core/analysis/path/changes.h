#pragma once

#include <string>
#include <vector>

#include "core/analysis/path/replay.h"

namespace tracelane {

struct Scale {
  // kAny matches part of any name, whatever its case. The others match a whole one.
  enum class By { kAny, kName, kOp, kModule, kFamily, kSource };

  std::string text;
  double factor = 1;
  By by = By::kAny;
};

enum class Freed { kLaunches, kHost, kInput, kCommunication, kLateRank };

constexpr std::array<std::string_view, 6> kScaleFieldNames = {"any",    "name",   "op",
                                                              "module", "family", "source"};
constexpr std::array<std::string_view, 5> kFreedNames = {"launches", "host", "input",
                                                         "communication", "late-rank"};
constexpr double kLargestFactor = 1000;

struct Changes {
  std::vector<Scale> scales;
  std::vector<Freed> freed;
};

// How much of the step one change touches.
struct Touched {
  size_t events = 0;
  PicoSum time = 0;
  // Else it is time on the host.
  bool isWork = false;
};

struct ChangedStep {
  LinkTimes times;
  // For each scale.
  std::vector<Touched> touched;
  // The rank or device that is no longer waited for. Empty for none.
  std::string lateName;
  std::optional<size_t> lateRank;
};

// It may pause.
ChangedStep applyChanges(HostSet& hostSet, const StepGraph& graph, const Changes& changes);

}  // namespace tracelane
