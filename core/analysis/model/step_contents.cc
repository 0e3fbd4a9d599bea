#include "core/analysis/model/step_contents.h"

#include <algorithm>

namespace tracelane {

StepContents::StepContents(Derived& derived, HostId host, StepIndex step, DeviceWork deviceWork) {
  const Trace& trace = derived.trace();
  const Roles& roles = derived.roles();
  const Membership& membership = derived.membership(host);
  const Step* chosen = step == kNoStep ? nullptr : &derived.steps(host).steps[step];
  // For each label: the track on which it last ran, and until when.
  struct Cover {
    TrackId track = 0;
    Picos until = -kForever;
  };
  std::vector<Cover> covers;
  std::vector<uint32_t> open;
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    const bool onDevice = roles[track].use == TrackUse::kStream;
    if (!onDevice && (roles[track].use != TrackUse::kThread || track.kind != TrackKind::kSlices)) {
      continue;
    }
    const bool byWindow = onDevice && deviceWork == DeviceWork::kInWindow;
    const TimeRange range = chosen == nullptr ? TimeRange{}
                            : byWindow        ? chosen->window
                                              : chosen->reach;
    open.assign(track.rows.size() + 1, KeyTable::kAbsent);
    for (NestingCursor cursor(trace.types, track, range); cursor.next();) {
      const Event& event = cursor.event();
      const Role& role = roles[event];
      const size_t depth = cursor.depth();
      open[depth + 1] = open[depth];
      const Picos time = byWindow
                             ? std::min(event.end(), range.end) - std::max(event.start, range.start)
                             : event.duration;
      if (time <= 0 || role.has(trait::kNotWork)) continue;
      if (chosen != nullptr && !byWindow && membership.step(event.id) != step) continue;
      if (role.has(trait::kStepRoot | trait::kStepNumber) &&
          derived.steps(host).markers.find(event.id) != kNoStep) {
        continue;
      }

      const LabelTime fresh{.label = role.label, .onDevice = onDevice};
      const uint32_t at = index_.indexOf(fresh.key());
      if (at == labels_.size()) {
        labels_.push_back(fresh);
        covers.emplace_back();
      }
      LabelTime& entry = labels_[at];
      entry.linked |= onDevice || membership.isLinked(event.id);
      entry.self += time;
      if (event.duration > entry.longest.duration) entry.longest = event;
      if (covers[at].track != id || event.end() > covers[at].until) {
        entry.total += time;
        covers[at] = {id, event.end()};
      }
      if (onDevice && role.has(trait::kCorrelated)) continue;
      if (open[depth] != KeyTable::kAbsent) labels_[open[depth]].self -= time;
      open[depth + 1] = at;
    }
  }
}

Picos StepContents::totalOf(uint64_t key) const {
  const uint32_t at = index_.find(key);
  return at == KeyTable::kAbsent ? 0 : labels_[at].total;
}

}  // namespace tracelane
