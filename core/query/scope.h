#pragma once

#include <optional>
#include <vector>

#include "core/store/trace.h"

namespace tracelane {

// Some events of a trace: those that meet the range, on the chosen tracks and hosts.
struct Scope {
  TimeRange range;
  std::optional<std::vector<TrackId>> tracks;
  std::optional<std::vector<HostId>> hosts;
  // Derived tracks count only where this is set or `tracks` names them.
  bool derived = false;
};

// In the order of their ids. Throws for an unknown track or host.
std::vector<const Track*> tracksIn(const Trace& trace, const Scope& scope);
// The same, less counters and flows, whose events take no time.
std::vector<const Track*> timedTracksIn(const Trace& trace, const Scope& scope);
const Track& trackById(const Trace& trace, TrackId id);

}  // namespace tracelane
