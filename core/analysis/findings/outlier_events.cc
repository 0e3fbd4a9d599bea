#include "core/analysis/findings/outlier_events.h"

#include <algorithm>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

constexpr double kOddFactor = 3;

}  // namespace

std::vector<OutlierEvent> findOutlierEvents(FindingContext& context,
                                            const std::vector<MeasuredStep>& steps, Picos least) {
  const Trace& trace = context.trace;
  const Membership& membership = context.model.membership(steps[0].step->host);
  KeyTable sumIndex;
  std::vector<OutlierEvent> sums;
  const auto add = [&](const EventRef& event, bool onDevice) {
    const Role& role = context.roles[event];
    if (role.has(trait::kNotWork | trait::kAnyMarker)) return;
    const StepIndex step = membership.step(event.id);
    const auto found = std::partition_point(
        steps.begin(), steps.end(), [&](const MeasuredStep& ref) { return ref.index < step; });
    if (found == steps.end() || found->index != step) return;
    const uint64_t key = LabelTime{.label = role.label, .onDevice = onDevice}.key();
    OutlierEvent& sum = itemFor(pairKey(key, step), sumIndex, sums);
    sum = {static_cast<size_t>(found - steps.begin()), key, sum.time + event.duration};
  };
  for (const TrackId id : context.roles.host(steps[0].step->host).tracks) {
    const Track& track = trace.tracks()[id];
    const TrackUse use = context.roles[track].use;
    if (track.kind != TrackKind::kSlices ||
        !(use == TrackUse::kThread || use == TrackUse::kStream)) {
      continue;
    }
    forEachLongEvent(track, least,
                     [&](const EventRef& event) { add(event, use == TrackUse::kStream); });
  }

  KeyTable labelIndex;
  std::vector<std::vector<double>> timesOfLabels;
  for (const OutlierEvent& sum : sums) {
    itemFor(sum.key, labelIndex, timesOfLabels).push_back(toMillis(sum.time));
  }
  std::vector<double> usualMs;
  for (const std::vector<double>& times : timesOfLabels) {
    // What more than a third of the steps have is part of the routine.
    usualMs.push_back(times.size() > 1 && 3 * times.size() > steps.size() ? median(times) : 0);
  }
  std::erase_if(sums, [&](const OutlierEvent& sum) {
    return toMillis(sum.time) < kOddFactor * usualMs[labelIndex.find(sum.key)];
  });
  sortBy(sums, [](const OutlierEvent& sum) { return -sum.time; });
  return sums;
}

}  // namespace tracelane
