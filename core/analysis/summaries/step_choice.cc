#include "core/analysis/summaries/step_choice.h"

#include <set>

#include "core/analysis/summaries/step_kinds.h"
#include "core/base/error.h"
#include "core/base/wording.h"

namespace tracelane {

void StepChoice::add(HostId host, StepIndex step) {
  if (chosen_.size() <= host) chosen_.resize(host + 1);
  if (chosen_[host].size() <= step) chosen_[host].resize(step + 1);
  chosen_[host][step] = true;
}

StepChoice StepChoice::named(HostSet& hostSet, std::string_view step) {
  StepChoice choice;
  choice.isAll_ = false;
  for (const HostId host : hostSet.hosts()) {
    const std::vector<Step>& steps = hostSet.model().markedSteps(host).steps;
    for (StepIndex index = 0; index < steps.size(); ++index) {
      if (steps[index].isCalled(step)) choice.add(host, index);
    }
  }
  return choice;
}

StepChoice StepChoice::meanOf(std::span<const MeasuredStep> steps) {
  StepChoice choice;
  choice.isAll_ = false;
  choice.divisor_ = static_cast<double>(steps.size());
  for (const MeasuredStep& step : steps) choice.add(step.step->host, step.index);
  return choice;
}

StepChoice StepChoice::ofKind(HostSet& hostSet, std::string_view kind) {
  std::vector<MeasuredStep> all;
  std::set<std::string_view> kinds;
  for (const SharedStep& shared : hostSet.sharedSteps()) {
    const std::string_view name = hostSet.trace().strings[shared.kind];
    kinds.insert(name);
    if (name == kind) all.insert(all.end(), shared.ofHosts.begin(), shared.ofHosts.end());
  }
  if (all.empty()) {
    std::string names;
    for (const std::string_view name : kinds)
      names.append(names.empty() ? "" : ", ").append(quotedName(name));
    throw invalidArgument(sentence(
        "There is no kind of step {}. {}.",
        {quotedName(kind), kinds.empty() ? "The profile has no steps" : "There are " + names}));
  }
  std::vector<MeasuredStep> ordinary = all;
  std::erase_if(ordinary,
                [](const MeasuredStep& step) { return step.lostKernels || compiles(step); });
  return meanOf(ordinary.empty() ? all : ordinary);
}

}  // namespace tracelane
