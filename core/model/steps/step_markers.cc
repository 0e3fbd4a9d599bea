#include <algorithm>

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/ordering.h"
#include "core/model/roles.h"
#include "core/model/steps/step.h"

namespace tracelane {
namespace {

struct Marker {
  EventRef event;
  TrackId track;
};

// The outermost events with these traits, or with none asked for, all of them.
std::vector<Marker> findMarkers(const Trace& trace, const Roles& roles, HostId host, TrackUse use,
                                Traits traits) {
  std::vector<Marker> markers;
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use != use || track.kind == TrackKind::kUntimed) continue;
    if ((roles[track].traits & traits) != traits) continue;
    std::vector<Marker> found;
    forEachOfTypes(
        trace, track, [&](TypeId type) { return (roles.ofType(type).traits & traits) == traits; },
        [&](const Event& event) {
          if (event.duration > 0) found.push_back({event, id});
        });
    sortBy(found, [](const Marker& marker) { return marker.event.start; });
    Picos coveredUntil = -kForever;
    for (const Marker& marker : found) {
      if (marker.event.end() <= coveredUntil) continue;
      coveredUntil = marker.event.end();
      markers.push_back(marker);
    }
  }
  sortBy(markers, [](const Marker& marker) { return marker.event.start; });
  return markers;
}

Step describeStep(Trace& trace, const EventRef& marker, bool fromLine, size_t position) {
  const std::string_view name = trace.name(marker);
  const std::optional<int64_t> numberInName = parseInteger(lastPart(lastPart(name, "#"), " "));
  Step step{.name = std::string(name), .event = marker.id, .span = {marker.start, marker.end()}};
  step.number = fieldOf(trace, marker, Field::kStepNumber).integer();
  if (!step.number) step.number = fieldOf(trace, marker, Field::kGraphIteration).integer();
  if (!step.number) step.number = numberInName;
  if (!fromLine && !(numberInName && numberInName == step.number)) {
    const std::string_view given = fieldOf(trace, marker, Field::kStepName).text();
    const std::string_view graph = fieldOf(trace, marker, Field::kGraphType).text();
    if (given.empty()) {
      step.name = std::string(graph.empty() ? name : graph) + ' ';
      appendInteger(step.name, step.number.value_or(static_cast<int64_t>(position)));
    } else {
      step.name = given;
    }
  }
  step.markerKind = kindInName(trace, step.name);
  return step;
}

Step describeIteration(Trace& trace, const EventRef& marker, size_t position) {
  const ServerIteration iteration = readServerIteration(trace.name(marker));
  return {.name = std::string(trace.name(marker)) + ' ' + std::to_string(position),
          .markerKind = trace.strings.intern(iteration.kind),
          .size = iteration.size,
          .number = static_cast<int64_t>(position),
          .event = marker.id,
          .span = marker.span()};
}

HostSteps stepsOf(Trace& trace, const Roles& roles, HostId host, const std::vector<Marker>& markers,
                  bool fromLines) {
  HostSteps found{.source = fromLines ? StepSource::kStepLines : StepSource::kHostMarkers};
  std::vector<StepIndex> stepOfMarker;
  KeyTable byName;
  for (const auto& [event, track] : markers) {
    Step step = roles[event].has(trait::kServerIteration)
                    ? describeIteration(trace, event, found.steps.size())
                    : describeStep(trace, event, fromLines, found.steps.size());
    step.host = host;
    const uint64_t key = hashBytes(step.name);
    StepIndex index = byName.find(key);
    // Each device has its own marker for a step, and so may each replica's thread.
    if (index == KeyTable::kAbsent || !(fromLines || event.start < found.steps[index].span.end)) {
      index = static_cast<StepIndex>(found.steps.size());
      byName.add(key, index);
      found.steps.push_back(std::move(step));
    } else if (event.duration > found.steps[index].span.duration()) {
      found.steps[index] = std::move(step);
    }
    stepOfMarker.push_back(index);
    if (!found.isHome(track)) found.homeTracks.push_back(track);
    found.onDevice |= fromLines && roles.host(host).hasStreams;
  }

  std::vector<Picos> starts;
  for (const Step& step : found.steps) starts.push_back(step.span.start);
  const std::vector<uint32_t> order = ascendingIndexes(starts);
  std::vector<StepIndex> sortedIndex(order.size());
  for (StepIndex i = 0; i < order.size(); ++i) sortedIndex[order[i]] = i;
  permute(found.steps, order);
  for (size_t i = 0; i < markers.size(); ++i) {
    const Event event = trace.event(markers[i].event.id);
    found.markers.add(event.id, sortedIndex[stepOfMarker[i]]);
    const DeviceIndex device = roles[trace.tracks()[markers[i].track]].device;
    if (device != kNoDevice)
      found.deviceSpans.push_back(
          {device, sortedIndex[stepOfMarker[i]], {event.start, event.end()}});
    if (const ArgField* group = roles[event].group) {
      const uint64_t key = idBits(trace, event, group);
      if (found.groups.slot(key) == nullptr) found.groups.add(key, sortedIndex[stepOfMarker[i]]);
    }
  }
  return found;
}

}  // namespace

HostSteps readStepMarkers(Trace& trace, const Roles& roles, HostId host) {
  constexpr Traits kWholeLine = 0;
  for (const Traits traits : {trait::kServerIteration, trait::kStepRoot, trait::kStepNumber,
                              kWholeLine, trait::kStepName}) {
    const bool fromLines = traits == kWholeLine;
    const std::vector<Marker> markers =
        findMarkers(trace, roles, host, fromLines ? TrackUse::kSteps : TrackUse::kThread, traits);
    if (!markers.empty()) return stepsOf(trace, roles, host, markers, fromLines);
  }
  return {};
}

}  // namespace tracelane
