#include "core/model/account/time_by_label.h"

#include <algorithm>

#include "core/base/text.h"

namespace tracelane {

TimeByLabel::TimeByLabel(RunModel& model, HostId host, TimeRange range) : range_(range) {
  for (const TrackId id : model.roles().host(host).tracks)
    addTrack(model, model.trace().tracks()[id], range, kNoStep);
}

TimeByLabel::TimeByLabel(RunModel& model, const Step& step, DeviceIndex device)
    : range_(step.span) {
  const HostSteps& steps = model.steps(step.host);
  const auto index = static_cast<StepIndex>(&step - steps.steps.data());
  const bool followsLaunches =
      !model.tallies(step.host).launchers.empty() || steps.onDevice || steps.groups.size() > 0;
  for (const TrackId id : model.roles().host(step.host).tracks) {
    const Track& track = model.trace().tracks()[id];
    const TrackRole& role = model.roles()[track];
    if (role.use != TrackUse::kStream) {
      addTrack(model, track, (role.traits & trait::kHloOp) != 0 ? step.window : step.span, kNoStep);
    } else if (device == kNoDevice || device == role.device) {
      addTrack(model, track, followsLaunches ? step.reach : step.window,
               followsLaunches ? index : kNoStep);
    }
  }
}

void TimeByLabel::addTrack(RunModel& model, const Track& track, TimeRange range, StepIndex step) {
  const Roles& roles = model.roles();
  const bool onDevice = roles[track].use == TrackUse::kStream;
  if (track.kind != TrackKind::kSlices || !(onDevice || roles[track].use == TrackUse::kThread))
    return;
  const Membership& membership = model.membership(track.host);
  const HostSteps& steps = model.steps(track.host);
  const PagedArray<Activity>* activities =
      onDevice ? &model.tallies(track.host).streamActivities.at(track.id) : nullptr;
  const bool drivesSteps =
      onDevice || steps.isHome(track.id) || (roles[track].traits & trait::kCorrelated) != 0;

  std::vector<uint32_t> open(track.rows.size() + 1, KeyTable::kAbsent);
  for (NestingCursor cursor(model.trace().types, track, range); cursor.next();) {
    const Event& event = cursor.event();
    const Role& role = roles[event];
    const size_t depth = cursor.depth();
    open[depth + 1] = open[depth];
    const Picos time = std::min(event.end(), range.end) - std::max(event.start, range.start);
    if (time <= 0 || role.has(trait::kNotWork)) continue;
    if (step != kNoStep && membership.step(event.id) != step) continue;
    if (role.has(trait::kAnyMarker | trait::kStepArgument) &&
        steps.markers.find(event.id) != kNoStep)
      continue;

    const LabelTime fresh{
        .label = role.label,
        .onDevice = onDevice,
        .activity = onDevice ? (*activities)[event.id - track.firstIdOfRow[0]] : role.onHost};
    const uint32_t at = index_.indexOf(fresh.key());
    if (at == labels_.size()) {
      labels_.push_back(fresh);
      covers_.emplace_back();
    }
    LabelTime& entry = labels_[at];
    entry.foreground |= drivesSteps || membership.isLinked(event.id);
    entry.self += time;
    if (time > entry.longestTime) {
      entry.longestTime = time;
      entry.longest = event;
    }
    if (covers_[at].track != track.id || event.end() > covers_[at].until) {
      entry.total += time;
      covers_[at] = {track.id, event.end()};
    }
    // A kernel that lies inside another on its stream only overlaps it.
    if (onDevice && role.has(trait::kCorrelated)) continue;
    if (open[depth] != KeyTable::kAbsent) labels_[open[depth]].self -= time;
    open[depth + 1] = at;
  }
}

const LabelTime* TimeByLabel::find(uint64_t key) const {
  const uint32_t at = index_.find(key);
  return at == KeyTable::kAbsent ? nullptr : &labels_[at];
}

}  // namespace tracelane
