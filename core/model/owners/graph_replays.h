#pragma once

#include <span>

#include "core/model/owners/launches.h"

namespace tracelane {

// One kernel or copy of a graph's replay.
struct ReplayedWork {
  StringId name;
  bool isKernel;
  KernelFamily familyByName;
};

// Finds the launches that the work of a replay was captured from.
class GraphReplays {
 public:
  GraphReplays(Sites& sites, std::vector<const Capture*> captures)
      : sites_(&sites), captures_(std::move(captures)) {}

  // A launch for each piece of work, which comes in the order of the graph. Empty where no capture
  // fits. Where several do, a launch has only what they agree on.
  const std::vector<Launch>& launchesOf(std::span<const ReplayedWork> replay,
                                        std::optional<int64_t> tokens);

 private:
  std::vector<Launch> match(std::span<const ReplayedWork> replay, std::optional<int64_t> tokens);
  void keepCommon(Launch& launch, const Launch& other);

  Sites* sites_;
  std::vector<const Capture*> captures_;
  KeyTable matchIndex_;
  std::vector<std::vector<Launch>> matches_;
};

}  // namespace tracelane
