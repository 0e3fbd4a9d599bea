#include "core/model/steps/stream_loops.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/ordering.h"
#include "core/dialects/optimizer_kernels.h"

namespace tracelane {

namespace {

// In order. The optimizer may have a stream of its own.
std::vector<Picos> optimizerKernelStarts(const Trace& trace, const Roles& roles,
                                         const Track& stream) {
  KeyTable labelIndex;
  std::vector<bool> isOptimizer;
  std::vector<Picos> starts;
  for (const TrackId id : roles.host(stream.host).tracks) {
    const Track& track = trace.tracks()[id];
    if (track.process != stream.process || roles[track].use != TrackUse::kStream) continue;
    for (TrackCursor cursor(trace.types, track); cursor.next();) {
      const Event& event = cursor.event();
      const uint32_t label = labelIndex.indexOf(roles[event].label);
      if (label == isOptimizer.size())
        isOptimizer.push_back(namesOptimizerKernel(trace.name(event)));
      if (isOptimizer[label]) starts.push_back(event.start);
    }
  }
  sortBy(starts, [](Picos start) { return start; });
  return starts;
}

}  // namespace

Occurrences kernelsAfterUpdates(const Trace& trace, const Roles& roles, const Track& stream) {
  // An update has a few other kernels among its own, and a pass through a model has many.
  constexpr uint32_t kFewestKernelsOfPass = 12;
  const std::vector<Picos> updates = optimizerKernelStarts(trace, roles, stream);
  auto update = updates.begin();
  Occurrences found;
  std::optional<Occurrence> next;
  uint32_t position = 0;
  for (TrackCursor cursor(trace.types, stream); cursor.next(); ++position) {
    const Event& event = cursor.event();
    if (roles[event].has(trait::kNotWork)) continue;
    if (update != updates.end() && *update < event.start) {
      update = std::lower_bound(update, updates.end(), event.start);
      next = {event.id, position, event.start, event.end()};
    } else if (next && position - next->position >= kFewestKernelsOfPass) {
      found.push_back(*std::exchange(next, std::nullopt));
    }
  }
  return found;
}

bool isPrelude(const Trace& trace, const Roles& roles, const Track& stream,
               const Occurrences& turns) {
  constexpr Picos kMostWorkOutside = 10;
  const Picos end = 2 * turns.back().start - turns[turns.size() - 2].start;
  Picos outside = 0;
  for (TrackCursor cursor(trace.types, stream); cursor.next();) {
    const Event& event = cursor.event();
    if (roles[event].onDevice != Activity::kCompute || roles[event].has(trait::kNotWork)) continue;
    outside += std::max<Picos>(0, event.end() - std::max(event.start, end));
  }
  return outside / kMostWorkOutside > end - turns[0].start;
}

}  // namespace tracelane
