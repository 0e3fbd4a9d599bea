#include "core/model/account/time_by_label.h"

#include <algorithm>

#include "core/base/text.h"

namespace tracelane {

TimeByLabel::TimeByLabel(RunModel& model, HostId host, TimeRange range) : range_(range) {
  const Trace& trace = model.trace();
  const Roles& roles = model.roles();
  const Membership& membership = model.membership(host);
  const HostSteps& steps = model.steps(host);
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
    if (track.kind != TrackKind::kSlices || !(onDevice || roles[track].use == TrackUse::kThread)) {
      continue;
    }
    const bool drivesSteps =
        onDevice || steps.isHome(id) || (roles[track].traits & trait::kCorrelated) != 0;
    open.assign(track.rows.size() + 1, KeyTable::kAbsent);
    for (NestingCursor cursor(trace.types, track, range); cursor.next();) {
      const Event& event = cursor.event();
      const Role& role = roles[event];
      const size_t depth = cursor.depth();
      open[depth + 1] = open[depth];
      const Picos time = std::min(event.end(), range.end) - std::max(event.start, range.start);
      if (time <= 0 || role.has(trait::kNotWork)) continue;
      if (role.has(trait::kAnyMarker) && steps.markers.find(event.id) != kNoStep) continue;

      const LabelTime fresh{.label = role.label,
                            .onDevice = onDevice,
                            .activity = onDevice ? role.onDevice : role.onHost};
      const uint32_t at = index_.indexOf(fresh.key());
      if (at == labels_.size()) {
        labels_.push_back(fresh);
        // A call that copies from pageable memory lasts as long as the copy.
        if (fresh.activity == Activity::kLaunch && means(trace.name(event), Meaning::kCopyCall)) {
          labels_.back().activity = Activity::kHostCopyIn;
        }
        covers.emplace_back();
      }
      LabelTime& entry = labels_[at];
      entry.foreground |= drivesSteps || membership.isLinked(event.id);
      entry.self += time;
      if (time > entry.longestTime) {
        entry.longestTime = time;
        entry.longest = event;
      }
      if (covers[at].track != id || event.end() > covers[at].until) {
        entry.total += time;
        covers[at] = {id, event.end()};
      }
      // A kernel that lies inside another on its stream only overlaps it.
      if (onDevice && role.has(trait::kCorrelated)) continue;
      if (open[depth] != KeyTable::kAbsent) labels_[open[depth]].self -= time;
      open[depth + 1] = at;
    }
  }
}

const LabelTime* TimeByLabel::find(uint64_t key) const {
  const uint32_t at = index_.find(key);
  return at == KeyTable::kAbsent ? nullptr : &labels_[at];
}

const LabelTime* TimeByLabel::mostOf(Activity activity) const {
  const LabelTime* most = nullptr;
  for (const LabelTime& entry : labels_) {
    if (entry.activity != activity) continue;
    if (most == nullptr ||
        std::pair(entry.foreground, entry.total) > std::pair(most->foreground, most->total)) {
      most = &entry;
    }
  }
  return most;
}

}  // namespace tracelane
