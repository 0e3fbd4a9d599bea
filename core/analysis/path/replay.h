#pragma once

#include <span>
#include <vector>

#include "core/analysis/path/step_graph.h"

namespace tracelane {

// For each link of a graph, the time that it takes.
using LinkTimes = std::vector<Picos>;
// A link with this time holds nothing back.
constexpr Picos kUntied = -kForever;

LinkTimes recordedTimes(const StepGraph& graph);

struct PathStretch {
  // From the step's start.
  Picos start;
  Picos duration;
  EventId event;
  Tie tie;
  reason::Reason reason;

  [[nodiscard]] reason::Description description() const { return describeTie(tie, reason); }
};

// How long a step takes, and the chain that makes it so. The stretches add up to it.
struct StepPath {
  Picos duration = 0;
  std::vector<PathStretch> stretches;
};

// The step once, from where the recording shows the earlier steps to have left things.
StepPath replayOnce(const StepGraph& graph, const LinkTimes& times, size_t rank = 0);
// The time from step to step when the step comes again and again, so that a host that runs ahead is
// held to its own pace. It is that of the slowest rank but `ignoredRank`.
StepPath replayInLoop(const StepGraph& graph, const LinkTimes& times,
                      std::optional<size_t> ignoredRank = {});

}  // namespace tracelane
