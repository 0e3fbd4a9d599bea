#pragma once

#include <vector>

#include "core/dialects/classifier.h"
#include "core/store/scans.h"

namespace tracelane {

using DeviceIndex = uint32_t;
constexpr DeviceIndex kNoDevice = UINT32_MAX;

struct Device {
  std::string name;
  ProcessId process;
};

struct TrackRole {
  TrackUse use = TrackUse::kNone;
  // Of all its events together.
  Traits traits = 0;
  uint32_t linkSourceCount = 0;
  // For a stream, or a device's line of steps or programs: a place in `HostRole::devices`.
  DeviceIndex device = kNoDevice;
};

struct HostRole {
  // The file's own tracks that hold events.
  std::vector<TrackId> tracks;
  Traits threadTraits = 0;
  Traits streamTraits = 0;
  // Its threads make no more calls into a device's runtime than this.
  size_t mostLaunches = 0;
  bool hasStreams = false;
  // Those that did any work.
  std::vector<Device> devices;
  // False for a process beside the ranks, such as a server's front end. It is in no verdict.
  bool isRank = true;
};

// Covers the tracks that the trace had when this was made.
class Roles {
 public:
  explicit Roles(Trace& trace);

  const Role& operator[](const EventRef& event) const { return types_[event.type]; }
  [[nodiscard]] const Role& ofType(TypeId type) const { return types_[type]; }
  const TrackRole& operator[](const Track& track) const { return tracks_[track.id]; }
  [[nodiscard]] const HostRole& host(HostId id) const { return hosts_[id]; }
  [[nodiscard]] bool coversType(TypeId type) const { return type < types_.size(); }
  [[nodiscard]] bool covers(const Track& track) const { return track.id < tracks_.size(); }

 private:
  void findDevices(const Trace& trace, HostRole& host);
  void findRanks(const Trace& trace);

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
