#pragma once

#include <vector>

#include "core/model/account/merged_lanes.h"
#include "core/model/account/time_split.h"
#include "core/model/ops/tally_pass.h"

namespace tracelane {

// What the lanes of one host read.
struct LaneSources {
  const Trace& trace;
  const Roles& roles;
  const Membership& membership;
  const HostSteps& steps;
  const HostTallies& tallies;
};

// Turns one track into stretches whose states are reasons. On a thread the innermost event decides,
// so the Python between two ops is not the launch overhead of the frame around them.
class ActivityLane {
 public:
  ActivityLane(const LaneSources& sources, const Track& track);

  bool next(Stretch& stretch) {
    return device_ == kNoDevice ? nextOnThread(stretch) : nextOnStream(stretch);
  }
  [[nodiscard]] DeviceIndex device() const { return device_; }

 private:
  struct OpenEvent {
    Picos end;
    reason::Reason reason;
    // Takes the place of `reason` if nothing turns out to lie inside the event.
    reason::Reason asLeaf;
    // What lies inside it has the same reason.
    bool decides;
  };

  bool nextOnStream(Stretch& stretch);
  bool nextOnThread(Stretch& stretch);
  // Up to the next start or end of an event.
  bool nextPiece(Stretch& piece);
  [[nodiscard]] bool counts(const Event& event, const Role& role, Activity activity) const;
  [[nodiscard]] reason::Reason reasonOfCall(const Event& event, const Role& role) const;
  [[nodiscard]] OpenEvent open(const Event& event) const;

  const LaneSources* sources_;
  const HostRole* host_;
  const Track* track_;
  DeviceIndex device_;
  const Activity* activities_ = nullptr;
  bool isHome_;
  bool feedsDevice_;
  TrackCursor cursor_;
  bool more_;
  std::vector<OpenEvent> open_;
  Picos now_ = -kForever;
  Stretch ahead_{0, 0, reason::kUnrecorded};
};

}  // namespace tracelane
