#include <algorithm>

#include "core/analysis/path/what_if.h"
#include "core/base/ordering.h"
#include "core/model/owners/owners.h"

namespace tracelane {
namespace {

// `explain` stays quick: past this it replays the slowest rank alone, and past it again, nothing.
constexpr uint64_t kMostEvents = 400'000;
constexpr double kLeastGainShare = 0.05;
constexpr size_t kOpsTried = 2;

// Each is worth a replay only if the path has some of it.
std::vector<Changes> findCandidates(HostSet& hostSet, const StepPath& path, bool hasOthers) {
  const Owners& owners = hostSet.owners();
  std::array<Picos, part::kCount> parts{};
  KeyTable index;
  std::vector<std::pair<std::string_view, Picos>> ops;
  for (const PathStretch& stretch : path.stretches) {
    const part::Part part = stretch.description().part;
    parts[part] += stretch.duration;
    if (part != part::kCompute || stretch.tie != Tie::kOwnTime ||
        stretch.reason == reason::kHostCode)
      continue;
    const std::string_view op = owners.of(stretch.event).op;
    if (op.empty()) continue;
    auto& entry = itemFor(hashBytes(op), index, ops);
    entry = {op, entry.second + stretch.duration};
  }
  const double least = kLeastGainShare * toMillis(path.duration);
  std::vector<Changes> candidates;
  if (hostSet.hasStreams() && toMillis(parts[part::kLaunch] + parts[part::kIdle]) >= least)
    candidates.push_back({.freed = {Freed::kHost}});
  if (toMillis(parts[part::kInput]) >= least) candidates.push_back({.freed = {Freed::kInput}});
  if (toMillis(parts[part::kCommunication]) >= least)
    candidates.push_back({.freed = {Freed::kCommunication}});
  if (hasOthers) candidates.push_back({.freed = {Freed::kLateRank}});
  sortBy(ops, [](const auto& entry) { return -entry.second; });
  for (size_t i = 0; i < std::min(ops.size(), kOpsTried) && toMillis(ops[i].second) >= 2 * least;
       ++i)
    candidates.push_back({.scales = {{std::string(ops[i].first), 0.5, Scale::By::kOp}}});
  return candidates;
}

}  // namespace

Suggestions suggestChanges(HostSet& allHosts) {
  allHosts.owners();
  JobStep step = findJobStep(allHosts, {});
  if (step.ofRanks.size() > 1 && step.countEvents(allHosts) > kMostEvents) step.ofRanks.resize(1);
  // Without steps or a device, nothing says which thread is the program's.
  if (step.countEvents(allHosts) > kMostEvents || (step.ofRanks.empty() && !allHosts.hasStreams()))
    return {};
  const bool hasOthers =
      step.ofRanks.size() > 1 || allHosts.roles().host(step.main().host).devices.size() > 1;
  WhatIf whatIf(allHosts, std::move(step));
  Suggestions found{whatIf.step().name, whatIf.recorded().duration};
  for (Changes& changes : findCandidates(allHosts, whatIf.recorded(), hasOthers)) {
    Prediction prediction = whatIf.predict(std::move(changes));
    const double gainMs = toMillis(found.baseline - prediction.path.duration);
    if (prediction.refusal.empty() && gainMs >= kLeastGainShare * toMillis(found.baseline))
      found.predictions.push_back(std::move(prediction));
  }
  sortBy(found.predictions, [](const Prediction& prediction) { return prediction.path.duration; });
  return found;
}

}  // namespace tracelane
