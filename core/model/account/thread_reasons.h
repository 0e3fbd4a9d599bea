#pragma once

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

// An event of a thread, and the reason for the time in which nothing inside it runs.
struct OpenEvent {
  Picos end;
  reason::Reason reason;
  // Takes the place of `reason` if nothing turns out to lie inside the event.
  reason::Reason asLeaf;
  // What lies inside it has the same reason.
  bool decides;
};

// Says what the events of one thread spend their time on.
class ThreadReasons {
 public:
  ThreadReasons(const LaneSources& sources, const Track& track);

  // `around` is the innermost event around it, or null.
  [[nodiscard]] OpenEvent open(const Event& event, const OpenEvent* around) const;

 private:
  [[nodiscard]] bool counts(const Event& event, const Role& role, Activity activity) const;
  [[nodiscard]] reason::Reason reasonOfCall(const Event& event, const Role& role) const;

  const LaneSources* sources_;
  const HostRole* host_;
  bool isHome_;
  bool feedsDevice_;
};

reason::Reason reasonOnDevice(Activity activity);

}  // namespace tracelane
