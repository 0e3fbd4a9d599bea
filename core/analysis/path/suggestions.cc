#include "core/analysis/path/suggestions.h"

#include <algorithm>
#include <deque>

#include "core/analysis/summaries/step_kinds.h"
#include "core/base/error.h"
#include "core/base/ordering.h"
#include "core/model/owners/owners.h"

namespace tracelane {
namespace {

// `explain` stays quick: past this it replays the slowest rank alone, and past it again, nothing.
constexpr uint64_t kMostEvents = 400'000;
// One step has its accidents, so a gain is the median of a few where they are this small.
constexpr uint64_t kMostEventsOfSeveral = 50'000;
constexpr size_t kStepsTried = 3;
constexpr double kLeastGainShare = 0.05;
constexpr size_t kOpsTried = 2;

class TimeByName {
 public:
  void add(std::string_view name, Picos time) {
    if (name.empty()) return;
    auto& entry = itemFor(hashBytes(name), index_, times_);
    entry = {name, entry.second + time};
  }

  // The first `most` names that have `leastMs`, by their time.
  std::vector<std::string> largest(size_t most, double leastMs) && {
    sortBy(times_, [](const auto& entry) { return -entry.second; });
    std::vector<std::string> names;
    for (const auto& [name, time] : times_) {
      if (names.size() < most && toMillis(time) >= leastMs) names.emplace_back(name);
    }
    return names;
  }

 private:
  KeyTable index_;
  std::vector<std::pair<std::string_view, Picos>> times_;
};

// Each is worth a replay only if the path has some of it.
std::vector<Changes> findCandidates(HostSet& hostSet, const StepPath& path, bool hasOthers) {
  std::array<Picos, part::kCount> parts{};
  TimeByName ops;
  TimeByName code;
  for (const PathStretch& stretch : path.stretches) {
    const part::Part part = stretch.description().part;
    parts[part] += stretch.duration;
    if (stretch.tie != Tie::kOwnTime || stretch.event == kNoEvent) continue;
    if (stretch.reason == reason::kHostCode || stretch.reason == reason::kSleep) {
      const Event event = hostSet.trace().event(stretch.event);
      if (hostSet.roles()[event].has(trait::kPythonFrame | trait::kAnnotation))
        code.add(hostSet.trace().name(event), stretch.duration);
    } else if (part == part::kCompute) {
      ops.add(hostSet.model().owners(hostSet.hosts()[0]).of(stretch.event).op, stretch.duration);
    }
  }
  const double leastMs = kLeastGainShare * toMillis(path.duration);
  std::vector<Changes> candidates;
  if (hostSet.hasStreams() && toMillis(parts[part::kLaunch] + parts[part::kIdle]) >= leastMs)
    candidates.push_back({.freed = {Freed::kHost}});
  if (toMillis(parts[part::kInput]) >= leastMs) candidates.push_back({.freed = {Freed::kInput}});
  if (toMillis(parts[part::kCommunication]) >= leastMs)
    candidates.push_back({.freed = {Freed::kCommunication}});
  if (hasOthers) candidates.push_back({.freed = {Freed::kLateRank}});
  for (std::string& op : std::move(ops).largest(kOpsTried, 2 * leastMs))
    candidates.push_back({.scales = {{std::move(op), 0.5, Scale::By::kOp}}});
  if (hostSet.hasStreams() || !hostSet.threadsHave(trait::kAnyOp)) return candidates;
  for (std::string& name : std::move(code).largest(1, 2 * leastMs))
    candidates.push_back({.scales = {{std::move(name), 0, Scale::By::kName}}});
  return candidates;
}

double gainShareOf(const Prediction& prediction) {
  if (!prediction.refusal.empty() || prediction.baseline == 0) return 0;
  return 1 - toMillis(prediction.path.duration) / toMillis(prediction.baseline);
}

// Nothing where the steps disagree on what there is to change.
std::optional<Prediction> medianPrediction(std::deque<WhatIf>& steps, const Changes& changes) {
  std::vector<Prediction> predictions;
  for (WhatIf& step : steps) {
    try {
      predictions.push_back(step.predict(changes, "a typical step"));
    } catch (const Error&) {
      return {};
    }
    if (predictions.back().lateName != predictions[0].lateName) return {};
  }
  sortBy(predictions, gainShareOf);
  return std::move(predictions[(predictions.size() - 1) / 2]);
}

}  // namespace

std::vector<Prediction> suggestChanges(HostSet& allHosts) {
  JobStep step = findJobStep(allHosts, {});
  // Owners may pause, so they come before what would be done again. A pod's other ranks need none.
  allHosts.model().owners(allHosts.hosts()[0]);
  allHosts.model().owners(step.main().host);
  const bool isNarrowed = step.ofRanks.size() > 1 && step.countEvents(allHosts) > kMostEvents;
  if (isNarrowed) step.ofRanks.resize(1);
  for (const MeasuredStep& ofRank : step.ofRanks) allHosts.model().owners(ofRank.step->host);
  const uint64_t events = step.countEvents(allHosts);
  // Without steps or a device, nothing says which thread is the program's.
  if (events > kMostEvents || (step.ofRanks.empty() && !allHosts.hasStreams())) return {};
  const bool hasOthers =
      step.ofRanks.size() > 1 || allHosts.roles().host(step.main().host).devices.size() > 1;
  const bool triesSeveral = !isNarrowed && !step.ofRanks.empty() && events <= kMostEventsOfSeveral;

  std::vector<JobStep> tried{std::move(step)};
  if (triesSeveral) {
    // The example is the median of these, so its neighbours are the nearest to it in duration.
    const std::vector<const SharedStep*> middle = summariseKinds(allHosts)[0].middle;
    const size_t from = (middle.size() - std::min(middle.size(), kStepsTried)) / 2;
    for (size_t i = from; i < middle.size() && tried.size() < kStepsTried; ++i) {
      JobStep other = jobStepOf(*middle[i]);
      if (&other.main() != &tried[0].main() && other.countEvents(allHosts) <= 2 * events)
        tried.push_back(std::move(other));
    }
  }

  for (const JobStep& each : tried) {
    for (const MeasuredStep& ofRank : each.ofRanks) allHosts.model().owners(ofRank.step->host);
  }
  std::deque<WhatIf> steps;
  for (JobStep& each : tried) steps.emplace_back(allHosts, std::move(each));

  std::vector<Prediction> suggestions;
  for (const Changes& changes : findCandidates(allHosts, steps[0].recorded(), hasOthers)) {
    std::optional<Prediction> prediction = medianPrediction(steps, changes);
    if (prediction && gainShareOf(*prediction) >= kLeastGainShare)
      suggestions.push_back(std::move(*prediction));
  }
  sortBy(suggestions, [](const Prediction& prediction) { return -gainShareOf(prediction); });
  return suggestions;
}

}  // namespace tracelane
