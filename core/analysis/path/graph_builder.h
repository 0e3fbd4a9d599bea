#pragma once

#include <vector>

#include "core/analysis/path/step_graph.h"

namespace tracelane {

// One step on the ranks that recorded it, or a profile without steps as a whole.
struct JobStep {
  [[nodiscard]] const Step& main() const { return ofRanks.empty() ? whole : *ofRanks[0].step; }
  [[nodiscard]] uint64_t countEvents(const HostSet& hostSet) const;

  // The first is the one to explain: the slowest.
  std::vector<MeasuredStep> ofRanks;
  Step whole;
};

JobStep jobStepOf(const SharedStep& shared);
// All steps of the job or, if it has none, the whole profile.
std::vector<JobStep> jobSteps(HostSet& hostSet);
// By its name or number. Without one, the typical step of the costliest kind. Throws for an unknown
// one.
JobStep findJobStep(HostSet& hostSet, std::string_view name);

// The graph points at `step`. Throws for a step of more than kMostGraphEvents.
StepGraph buildStepGraph(HostSet& hostSet, const JobStep& step);

constexpr uint64_t kMostGraphEvents = 5'000'000;

}  // namespace tracelane
