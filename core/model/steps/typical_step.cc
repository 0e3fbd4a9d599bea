#include "core/model/steps/typical_step.h"

#include "core/base/ordering.h"

namespace tracelane {
namespace {

StringId kindOf(const SharedStep& step) { return step.ofHosts[0].step->kind; }

StringId mainKind(const std::vector<SharedStep>& steps) {
  KeyTable kinds;
  std::vector<double> times;
  StringId main = kEmptyString;
  double most = -1;
  for (const SharedStep& step : steps) {
    double& time = itemFor(kindOf(step), kinds, times);
    time += toMillis(step.slowest().duration());
    if (time <= most) continue;
    most = time;
    main = kindOf(step);
  }
  return main;
}

}  // namespace

TypicalStep::TypicalStep(HostSet& hostSet) : steps(hostSet.sharedSteps()) {
  const StringId main = mainKind(steps);
  std::erase_if(steps, [&](const SharedStep& step) { return kindOf(step) != main; });
  if (steps.empty()) return;

  std::vector<double> durations;
  for (const SharedStep& step : steps) {
    durations.push_back(static_cast<double>(step.slowest().duration()));
  }
  duration = std::llround(median(durations));
  const std::vector<uint32_t> order = ascendingIndexes(durations);
  example = steps[order[(order.size() - 1) / 2]].slowest().step;
  const size_t trimmed = (order.size() + 1) / 4;
  double sum = 0;
  for (size_t i = trimmed; i < order.size() - trimmed; ++i) sum += durations[order[i]];
  if (sum == 0) return;
  for (size_t i = trimmed; i < order.size() - trimmed; ++i) {
    split.add(*steps[order[i]].slowest().split);
  }
  split.scale(static_cast<double>(duration) / sum);
}

}  // namespace tracelane
