#include "core/model/steps/queued_runs.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/dialects/meanings.h"

namespace tracelane {
namespace {

// One run of a program on one device.
struct ProgramRun {
  uint64_t key = 0;
  int64_t id = 0;
  Picos start = kForever;
  StepIndex step = kNoStep;
};

ProgramRun runOf(const Trace& trace, const Event& op) {
  const int64_t id = fieldOf(trace, op, Field::kRunId).integer().value_or(0);
  const int64_t device = fieldOf(trace, op, Field::kDeviceOrdinal).integer().value_or(0);
  return {pairKey(static_cast<uint64_t>(id), static_cast<uint64_t>(device)), id, op.start};
}

std::vector<EventRef> findDispatches(const Trace& trace, const Roles& roles, HostId host) {
  std::vector<std::optional<bool>> isDispatch(trace.types.size());
  const auto wanted = [&](TypeId type) {
    if (!isDispatch[type])
      isDispatch[type] = means(trace.strings[trace.types.name(type)], Meaning::kProgramDispatch);
    return *isDispatch[type];
  };
  std::vector<EventRef> dispatches;
  for (const TrackId id : roles.host(host).tracks) {
    forEachOfTypes(trace, trace.tracks()[id], wanted,
                   [&](const Event& event) { dispatches.emplace_back(event); });
  }
  sortBy(dispatches, [](const EventRef& event) { return event.start; });
  return dispatches;
}

}  // namespace

void matchQueuedRuns(const Trace& trace, const Roles& roles, const Membership& membership,
                     HostId host, const HostSteps& steps,
                     const std::function<void(EventId, StepIndex)>& move) {
  const HostRole& hostRole = roles.host(host);
  if (hostRole.hasStreams || (hostRole.threadTraits & trait::kHloOp) == 0) return;
  const auto forEachOp = [&](auto visit) {
    for (const TrackId id : hostRole.tracks)
      forEachWith(trace, roles, trace.tracks()[id], trait::kHloOp, visit);
  };
  std::vector<bool> hasOps(steps.steps.size());
  forEachOp([&](const Event& op) {
    if (membership.isLinked(op.id)) hasOps[membership.step(op.id)] = true;
  });
  if (std::find(hasOps.begin(), hasOps.end(), false) == hasOps.end()) return;

  KeyTable index;
  std::vector<ProgramRun> runs;
  forEachOp([&](const Event& op) {
    const ProgramRun own = runOf(trace, op);
    ProgramRun& run = itemFor(own.key, index, runs);
    if (own.start < run.start) run = own;
  });
  const std::vector<EventRef> dispatches = findDispatches(trace, roles, host);
  if (dispatches.size() != runs.size()) return;
  const std::vector<uint32_t> order =
      sortedIndexes(runs.size(), [&](uint32_t a, uint32_t b) { return runs[a].id < runs[b].id; });
  for (size_t i = 0; i < order.size(); ++i) runs[order[i]].step = membership.step(dispatches[i].id);
  forEachOp([&](const Event& op) { move(op.id, runs[index.find(runOf(trace, op).key)].step); });

  // The runtime's scopes around the ops name no run.
  sortBy(runs, [](const ProgramRun& run) { return run.start; });
  const auto isScope = [&](TypeId type) { return !roles.ofType(type).has(trait::kHloOp); };
  for (const TrackId id : hostRole.tracks) {
    const Track& track = trace.tracks()[id];
    if (steps.isHome(id) || (roles[track].traits & trait::kHloOp) == 0) continue;
    forEachOfTypes(trace, track, isScope, [&](const Event& scope) {
      const auto next = std::partition_point(
          runs.begin(), runs.end(), [&](const ProgramRun& run) { return run.start < scope.end(); });
      if (next != runs.begin()) move(scope.id, next[-1].step);
    });
  }
}

}  // namespace tracelane
