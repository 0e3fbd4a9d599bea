#pragma once

#include <vector>

#include "core/dialects/classifier.h"
#include "core/store/scans.h"

namespace tracelane {

struct TrackRole {
  TrackUse use = TrackUse::kNone;
  // Of all its events together.
  Traits traits = 0;
  uint32_t linkSourceCount = 0;
};

struct HostRole {
  // The file's own tracks that hold events.
  std::vector<TrackId> tracks;
  Traits threadTraits = 0;
  Traits streamTraits = 0;
  bool hasStreams = false;
};

// Covers the tracks that the trace had when this was made.
class Roles {
 public:
  explicit Roles(Trace& trace);

  const Role& operator[](const EventRef& event) const { return types_[event.type]; }
  [[nodiscard]] const Role& ofType(TypeId type) const { return types_[type]; }
  const TrackRole& operator[](const Track& track) const { return tracks_[track.id]; }
  [[nodiscard]] const HostRole& host(HostId id) const { return hosts_[id]; }
  [[nodiscard]] bool covers(const Track& track) const { return track.id < tracks_.size(); }

 private:
  std::vector<Role> types_;
  std::vector<TrackRole> tracks_;
  std::vector<HostRole> hosts_;
};

// For an event that nothing links to its step. Where the writer records links, it would have one,
// and loading on a thread of its own is prefetching.
inline bool holdsUpStep(const HostRole& host, const Role& role, Activity activity) {
  if ((host.threadTraits & trait::kConsumer) != 0) return false;
  return activity != Activity::kInput || role.has(trait::kGetNext | trait::kTensorFlowOp);
}

// Calls `visit(event)`, row by row, for a track's events that have any of these traits.
template <class Visit>
void forEachWith(const Trace& trace, const Roles& roles, const Track& track, Traits traits,
                 Visit visit) {
  if ((roles[track].traits & traits) == 0) return;
  forEachOfTypes(
      trace, track, [&](TypeId type) { return roles.ofType(type).has(traits); }, visit);
}

}  // namespace tracelane
