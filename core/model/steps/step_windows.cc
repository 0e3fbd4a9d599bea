#include "core/model/steps/step_windows.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/links/link_keys.h"
#include "core/model/recordings.h"

namespace tracelane {
namespace {

// What one track does for one step.
struct WorkExtent {
  Picos firstCompute = kForever;
  Picos lastEnd = -kForever;
};

struct DeviceSpans {
  // For each step: the first compute on the stream that computes most, and the last end on any.
  std::vector<WorkExtent> steps;
  PicoSum mainStreamCompute = -1;
};

// Without a device, XLA's threads stand for one.
bool runsWork(const Roles& roles, const Track& track) {
  if (track.kind != TrackKind::kSlices) return false;
  return roles.host(track.host).hasStreams ? roles[track].use == TrackUse::kStream
                                           : (roles[track].traits & trait::kHloOp) != 0;
}

std::vector<DeviceSpans> findWork(const Trace& trace, const Roles& roles,
                                  const Membership& membership, HostId host,
                                  std::vector<Step>& steps) {
  const HostRole& hostRole = roles.host(host);
  std::vector<DeviceSpans> devices(std::max<size_t>(1, hostRole.devices.size()),
                                   {std::vector<WorkExtent>(steps.size())});
  std::vector<std::pair<StepIndex, Picos>> firsts;
  for (const TrackId id : hostRole.tracks) {
    const Track& track = trace.tracks()[id];
    if (!runsWork(roles, track)) continue;
    DeviceSpans& device = devices[hostRole.hasStreams ? roles[track].device : 0];
    const auto isWork = [&](TypeId type) {
      const Role& role = roles.ofType(type);
      return hostRole.hasStreams ? role.onDevice != Activity::kNone || role.has(trait::kHloOp)
                                 : role.has(trait::kHloOp);
    };
    PicoSum compute = 0;
    firsts.clear();
    forEachOfTypes(trace, track, isWork, [&](const Event& event) {
      if (!membership.isLinked(event.id)) return;
      const StepIndex index = membership.step(event.id);
      TimeRange& reach = steps[index].reach;
      reach = {std::min(reach.start, event.start), std::max(reach.end, event.end())};
      device.steps[index].lastEnd = std::max(device.steps[index].lastEnd, event.end());
      if (roles[event].onDevice != Activity::kCompute) return;
      compute += static_cast<PicoSum>(event.duration);
      if (firsts.empty() || firsts.back().first != index) firsts.emplace_back(index, event.start);
    });
    if (!hostRole.hasStreams || compute <= device.mainStreamCompute) continue;
    device.mainStreamCompute = compute;
    for (WorkExtent& extent : device.steps) extent.firstCompute = kForever;
    for (const auto& [index, start] : firsts)
      device.steps[index].firstCompute = std::min(device.steps[index].firstCompute, start);
  }
  return devices;
}

// The first few pieces of a step's work, on any device, by start.
std::vector<Event> firstWorkOf(const Trace& trace, const Roles& roles, const Membership& membership,
                               const Step& step, StepIndex index) {
  constexpr size_t kMostPieces = 16;
  std::vector<Event> first;
  for (const TrackId id : roles.host(step.host).tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use != TrackUse::kStream || track.kind != TrackKind::kSlices) continue;
    const size_t most = first.size() + kMostPieces;
    for (TrackCursor cursor(trace.types, track, step.reach);
         first.size() < most && cursor.next();) {
      const Event& event = cursor.event();
      if (roles[event].onDevice != Activity::kNone && membership.isLinked(event.id) &&
          membership.step(event.id) == index)
        first.push_back(event);
    }
  }
  sortBy(first, [](const Event& event) { return event.start; });
  first.resize(std::min(first.size(), kMostPieces));
  return first;
}

// When the host had handed the work over. kForever where its launch is not in the step.
Picos whenQueued(const Trace& trace, const Roles& roles, const Step& step, const Event& work) {
  if (!roles[work].has(trait::kCorrelated)) return kForever;
  const uint64_t key =
      launchKey(trace, trace.tracks()[trace.locate(work.id).track], work, roles[work]);
  Picos queued = kForever;
  for (const TrackId id : roles.host(step.host).tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use != TrackUse::kThread || (roles[track].traits & trait::kCorrelated) == 0)
      continue;
    forEachEvent(trace.types, track, {step.span.start, work.start}, [&](const Event& call) {
      const Role& role = roles[call];
      // A copy may hold its call until the device gets to it.
      if (role.has(trait::kCorrelated) && launchKey(trace, track, call, role) == key)
        queued = role.has(trait::kCopyCall) ? call.start : call.end();
    });
  }
  return queued;
}

// Work that starts long after its launch waited behind other work, though the recording lacks that.
// A little of the step's own may have slipped past on another stream.
Picos endOfUnrecordedWork(const Trace& trace, const Roles& roles, const Membership& membership,
                          const Step& step, StepIndex index) {
  constexpr Picos kLongestLaunchDelay = kPicosPerMilli;
  constexpr Picos kWaitsPerWork = 100;
  Picos worked = 0;
  Picos lastEnd = step.span.start;
  for (const Event& work : firstWorkOf(trace, roles, membership, step, index)) {
    const Picos least =
        std::max(kLongestLaunchDelay, std::min(worked, kMaxSpan / kWaitsPerWork) * kWaitsPerWork);
    if (work.start - lastEnd > least) {
      const Picos queued = whenQueued(trace, roles, step, work);
      if (queued != kForever &&
          work.start - queued > std::max(least, 2 * (queued - step.span.start)))
        return work.start;
    }
    worked = std::min(kMaxSpan, worked + work.duration);
    lastEnd = std::max(lastEnd, work.end());
  }
  return step.span.start;
}

// When the devices finish what steps from before the recording left them, ahead of `step`'s own.
Picos endOfEarlierWork(const Trace& trace, const Roles& roles, const Membership& membership,
                       const Step& step, StepIndex index, const std::vector<DeviceSpans>& devices) {
  Picos end = endOfUnrecordedWork(trace, roles, membership, step, index);
  for (const TrackId id : roles.host(step.host).tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use != TrackUse::kStream || track.kind != TrackKind::kSlices) continue;
    const Picos own = devices[roles[track].device].steps[index].firstCompute;
    if (own == kForever || own <= step.span.start) continue;
    forEachEvent(trace.types, track, {step.span.start, own}, [&](const Event& event) {
      const Activity activity = roles[event].onDevice;
      const bool isEarlier = !membership.isLinked(event.id) &&
                             (activity == Activity::kCompute || activity == Activity::kCollective);
      if (isEarlier && event.start < own) end = std::max(end, std::min(event.end(), own));
    });
  }
  return end;
}

void followLaunches(const Trace& trace, const Roles& roles, const Membership& membership,
                    std::vector<Step>& steps, const std::vector<DeviceSpans>& devices) {
  std::vector<Picos> busyUntil(devices.size(), -kForever);
  for (StepIndex i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    const bool follows = i > 0 && steps[i - 1].hasNext;
    Picos start = follows ? std::max(step.span.start, steps[i - 1].window.start)
                          : endOfEarlierWork(trace, roles, membership, step, i, devices);
    for (size_t device = 0; device < devices.size(); ++device) {
      const WorkExtent& own = devices[device].steps[i];
      // A transfer that is still under way does not hold up a step that computes already.
      if (follows && own.lastEnd != -kForever)
        start = std::max(start, std::min(busyUntil[device], own.firstCompute));
      busyUntil[device] = std::max(busyUntil[device], own.lastEnd);
    }
    step.window = {start, std::max(start, step.reach.end)};
    if (!follows) continue;
    TimeRange& before = steps[i - 1].window;
    before.end = std::max({before.start, steps[i - 1].span.end, std::min(before.end, start)});
  }
}

// The mean of the devices' own spans, so that the mean of their accounts adds up to it.
void averageDeviceSpans(HostSteps& steps) {
  std::vector<int64_t> counts(steps.steps.size());
  std::vector<TimeRange> offsets(steps.steps.size(), {0, 0});
  for (const DeviceSpan& own : steps.deviceSpans) ++counts[own.step];
  for (const DeviceSpan& own : steps.deviceSpans) {
    const TimeRange span = steps.steps[own.step].span;
    offsets[own.step].start += (own.span.start - span.start) / counts[own.step];
    offsets[own.step].end += (own.span.end - span.end) / counts[own.step];
  }
  for (size_t i = 0; i < offsets.size(); ++i) {
    Step& step = steps.steps[i];
    step.window.start = step.span.start + offsets[i].start;
    step.window.end = std::max(step.window.start, step.span.end + offsets[i].end);
  }
}

}  // namespace

void setStepWindows(const Trace& trace, const Roles& roles, const Membership& membership,
                    HostId host, HostSteps& steps) {
  std::vector<Step>& all = steps.steps;
  if (all.empty()) return;
  const auto recordingOf = [&](const Step& step) {
    return recordingAt(trace.hosts[host], step.span.start);
  };
  for (size_t i = 0; i < all.size(); ++i) {
    all[i].reach = all[i].span;
    all[i].hasNext = i + 1 < all.size() && recordingOf(all[i]) == recordingOf(all[i + 1]);
  }
  const std::vector<DeviceSpans> devices = findWork(trace, roles, membership, host, all);
  if (steps.onDevice) {
    averageDeviceSpans(steps);
  } else {
    followLaunches(trace, roles, membership, all, devices);
  }
  for (size_t i = 0; i < all.size(); ++i) {
    const Picos next = all[i].hasNext ? all[i + 1].window.start : all[i].window.end;
    all[i].period = std::max<Picos>(0, next - all[i].window.start);
  }
}

}  // namespace tracelane
