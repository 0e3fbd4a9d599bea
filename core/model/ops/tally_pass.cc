#include "core/model/ops/tally_pass.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/account/merged_lanes.h"
#include "core/model/links/link_keys.h"

namespace tracelane {

TallyPass::TallyPass(const Trace& trace, const Roles& roles, const Membership& membership,
                     HostId host, size_t stepCount, Options options)
    : trace_(&trace),
      roles_(&roles),
      membership_(&membership),
      host_(host),
      options_(std::move(options)),
      tallies_(trace, roles),
      deviceExtents_(roles.host(host).devices.size(), {kForever, -kForever}) {
  result_.launchesOfSteps.resize(stepCount);
  for (const TrackUse use : {TrackUse::kThread, TrackUse::kStream}) {
    for (const TrackId id : roles.host(host).tracks) {
      if (roles[trace.tracks()[id]].use == use) tracks_.push_back(id);
    }
  }
  if (deviceExtents_.empty() || !options_.steps.empty()) return;
  // Growing by doubling would take up to three times the room.
  const size_t mostLaunches = roles.host(host).mostLaunches;
  launchIndex_ = KeyTable(mostLaunches);
  launches_.reserve(mostLaunches);
}

bool TallyPass::counts(const Event& event) const {
  if (options_.steps.empty()) return true;
  const StepIndex step = membership_->step(event.id);
  return step != kNoStep && options_.steps[step];
}

void TallyPass::addAggregates(const Track& track) {
  const bool onDevice = (*roles_)[track].use == TrackUse::kStream;
  forEachEvent(trace_->types, track, {}, [&](Event event) {
    const int64_t count = fieldOf(*trace_, event, Field::kOccurrences).integer().value_or(0);
    const Picos time = fieldOf(*trace_, event, Field::kTotalPicos).integer().value_or(0);
    if (count <= 0 || count > INT32_MAX || time < 0 || time > kMaxSpan || !counts(event)) return;
    event.duration = time / count;
    tallies_.add(tallies_.indexOf(event, {.onDevice = onDevice}), event, count,
                 static_cast<PicoSum>(time));
  });
}

inline TallyIndex TallyPass::add(const Track& track, Walk& walk, TallyContext context, bool nests) {
  const Event& event = walk.cursor.event();
  const size_t depth = walk.cursor.depth();
  const TallyIndex index = tallies_.indexOf(event, context);
  tallies_.add(index, event, 1, static_cast<PicoSum>(event.duration));
  if (options_.observe) options_.observe(track, event, index);
  if (nests) {
    const TallyIndex outer = walk.scopes[depth].op;
    if (outer != kNoTally) tallies_.all[outer].self -= static_cast<PicoSum>(event.duration);
    walk.scopes[depth + 1].op = index;
  }
  if (nests || context.onDevice) {
    walk.extent = {std::min(walk.extent.start, event.start),
                   std::max(walk.extent.end, event.end())};
  }
  const Activity activity = tallies_.all[index].activity;
  if ((activity == Activity::kCollective || activity == Activity::kHostCollective) &&
      !walk.scopes[depth].inCollective) {
    const Picos start = event.start - trace_->hosts[host_].clock.offset;
    result_.collectives.push_back(
        {event.id, index, (*roles_)[track].device, start, event.duration});
    walk.scopes[depth + 1].inCollective = nests || !context.onDevice;
  }
  return index;
}

void TallyPass::visitOnThread(const Track& track, Walk& walk) {
  const Event& event = walk.cursor.event();
  const Role& role = (*roles_)[event];
  const Scope outer = walk.scopes[walk.cursor.depth()];
  Scope& inner = walk.scopes[walk.cursor.depth() + 1];
  if (role.has(trait::kCaptureStart | trait::kCaptureEnd))
    walk.capturing = role.has(trait::kCaptureStart);
  if (role.has(trait::kCorrelated) && !deviceExtents_.empty()) {
    const bool inTorchOp =
        outer.op != kNoTally && (*roles_)[tallies_.all[outer.op].longest].has(trait::kTorchOp);
    launchIndex_.add(launchKey(*trace_, track, event, role),
                     static_cast<uint32_t>(launches_.size()));
    launches_.push_back({event.id, inTorchOp ? outer.op : kNoTally, outer.collectiveCaller,
                         role.has(trait::kLaunchesKernel) && !walk.capturing && !outer.compiling,
                         role.has(trait::kCopyCall) && event.duration > kLongestPromptCall});
  }
  if (role.has(trait::kEagerCall))
    inner.eager = fieldOf(*trace_, event, Field::kIsFunction).integer() == 0;

  const TallyContext context{
      .owner = role.has(trait::kTorchOp) ? outer.op : kNoTally,
      .compiling = outer.compiling && role.onHost == Activity::kHostCollective,
      .eager = outer.eager && role.has(trait::kTensorFlowOp)};
  const TallyIndex index = add(track, walk, context, role.has(trait::kAnyOp));
  inner.compiling |= tallies_.all[index].activity == Activity::kCompile;
  if (role.has(trait::kCallsCollective)) {
    inner.collectiveCaller = index;
  } else if (role.has(trait::kAnyOp)) {
    inner.collectiveCaller = kNoTally;
  }
}

void TallyPass::visitOnStream(const Track& track, Walk& walk) {
  const Event& event = walk.cursor.event();
  const Role& role = (*roles_)[event];
  const uint32_t at = role.has(trait::kCorrelated)
                          ? launchIndex_.find(launchKey(*trace_, track, event, role))
                          : KeyTable::kAbsent;
  Launch* const launch = at == KeyTable::kAbsent ? nullptr : &launches_[at];
  TallyContext context{.onDevice = true};
  if (launch != nullptr) {
    context.owner = launch->op;
    context.caller = launch->collectiveCaller;
    launch->hasWork = true;
  }
  // A kernel that lies inside another on its stream only overlaps it.
  const TallyIndex index =
      add(track, walk, context, role.has(trait::kAnyOp) && !role.has(trait::kCorrelated));
  const Activity activity = tallies_.all[index].activity;
  walk.activities->edit(event.id - track.firstIdOfRow[0]) = activity;
  if (launch != nullptr && launch->isLongCopy)
    result_.copyOfCall.add(launch->call, static_cast<uint32_t>(activity));
}

void TallyPass::walk(const Track& track) {
  const DeviceIndex device = (*roles_)[track].device;
  if (!walk_) {
    walk_ = {NestingCursor(trace_->types, track), std::vector<Scope>(track.rows.size() + 1)};
    if (device != kNoDevice) {
      walk_->activities = &result_.streamActivities[track.id];
      *walk_->activities = PagedArray<Activity>(track.eventCount);
    }
  }
  Walk& walk = *walk_;
  repeatWithPauses([&] {
    if (!walk.cursor.next()) return false;
    const Event& event = walk.cursor.event();
    walk.scopes[walk.cursor.depth() + 1] = walk.scopes[walk.cursor.depth()];
    if ((*roles_)[event].has(trait::kNotWork | trait::kMemory) || !counts(event)) return true;
    if (device == kNoDevice) {
      visitOnThread(track, walk);
    } else {
      visitOnStream(track, walk);
    }
    return true;
  });
  if (device != kNoDevice) {
    TimeRange& extent = deviceExtents_[device];
    extent = {std::min(extent.start, walk.extent.start), std::max(extent.end, walk.extent.end)};
  } else if (walk.extent.start <= walk.extent.end) {
    result_.threadSpans += static_cast<PicoSum>(walk.extent.duration());
  }
  walk_.reset();
}

void TallyPass::countLaunches() {
  // A writer that ties no kernel to its launch has lost none.
  if (std::none_of(launches_.begin(), launches_.end(),
                   [](const Launch& launch) { return launch.hasWork; }))
    return;
  EventId endOfLauncher = 0;
  for (const Launch& launch : launches_) {
    if (launch.hasWork && launch.call >= endOfLauncher) {
      const Track& track = trace_->tracks()[trace_->locate(launch.call).track];
      result_.launchers.push_back(track.id);
      endOfLauncher = track.firstIdOfRow[0] + track.eventCount;
    }
    if (!launch.awaitsKernel) continue;
    const auto count = [&](LaunchCount& launches) {
      ++launches.made;
      if (!launch.hasWork) ++launches.lost;
    };
    count(result_.launches);
    const StepIndex step = membership_->step(launch.call);
    if (step != kNoStep) count(result_.launchesOfSteps[step]);
    if (!launch.hasWork && result_.firstLostLaunch == kNoEvent)
      result_.firstLostLaunch = launch.call;
  }
}

void TallyPass::measureBusyTime() {
  struct WorkLane {
    bool next(Stretch& stretch) {
      while (cursor.next()) {
        const Event& event = cursor.event();
        stretch = {event.start, event.end()};
        if ((*activities)[event.id - firstId] != Activity::kNone) return true;
      }
      return false;
    }

    TrackCursor cursor;
    const PagedArray<Activity>* activities;
    EventId firstId;
    DeviceIndex device;
  };
  if ((roles_->host(host_).streamTraits & trait::kMayOverlap) == 0) return;
  std::vector<WorkLane> streams;
  for (const auto& [id, activities] : result_.streamActivities) {
    const Track& track = trace_->tracks()[id];
    streams.push_back(
        {{trace_->types, track}, &activities, track.firstIdOfRow[0], (*roles_)[track].device});
  }
  std::vector<Picos> busyUntil(deviceExtents_.size(), -kForever);
  for (MergedLanes<WorkLane> lanes(std::move(streams)); !lanes.empty(); lanes.pop()) {
    const Stretch& work = lanes.front();
    Picos& until = busyUntil[lanes.frontLane().device];
    if (work.end <= until) continue;
    result_.deviceBusy += static_cast<PicoSum>(work.end - std::max(until, work.start));
    until = work.end;
  }
}

HostTallies TallyPass::run() {
  while (nextTrack_ < tracks_.size()) {
    const Track& track = trace_->tracks()[tracks_[nextTrack_]];
    if (track.kind == TrackKind::kUntimed) {
      addAggregates(track);
    } else {
      walk(track);
    }
    ++nextTrack_;
    pauseIfDue();
  }
  countLaunches();
  measureBusyTime();
  for (const TimeRange extent : deviceExtents_) {
    if (extent.start > extent.end) continue;
    result_.deviceSpans += static_cast<PicoSum>(extent.duration());
    ++result_.activeDevices;
  }
  // A device's collectives are the real ones, and a thread's then only queue or wrap them.
  std::vector<CollectiveCall>& calls = result_.collectives;
  const auto onHost = [](const CollectiveCall& call) { return call.device == kNoDevice; };
  if (!std::all_of(calls.begin(), calls.end(), onHost)) std::erase_if(calls, onHost);
  sortBy(calls, [](const CollectiveCall& call) { return call.start; });
  result_.tallies = std::move(tallies_.all);
  result_.tallies.shrink_to_fit();
  return std::move(result_);
}

}  // namespace tracelane
