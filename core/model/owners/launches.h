#pragma once

// What the walk over a host's threads leaves for the walk over its streams.

#include <optional>
#include <vector>

#include "core/model/owners/owners.h"

namespace tracelane {

constexpr uint32_t kWorkCell = 1U << 31;

// What both walks read and fill.
struct OwnerSources {
  Trace* trace;
  const Roles* roles;
  const Membership* membership;
  OpOrigins* origins;
  Sites* sites;
  PagedArray<uint32_t>* cells;
  HostId host;
};

struct Launch {
  EventId call = kNoEvent;
  EventId op = kNoEvent;
  // The op that the site's cost is of.
  EventId costedOp = kNoEvent;
  SiteIndex site = kNowhere;
  bool replaysGraph = false;
};

// A launch that was recorded into a graph, and ran nothing.
struct CapturedLaunch : Launch {
  bool isKernel = true;
  // Empty where the call does not say.
  StringId kernelName = kEmptyString;
};

struct Capture {
  std::vector<CapturedLaunch> launches;
  // The largest iteration of a server that it serves.
  std::optional<int64_t> tokens;
};

struct HostLaunches {
  // By `launchKey`: a place in `all`.
  KeyTable index;
  std::vector<Launch> all;
  bool replaysGraphs = false;
};

}  // namespace tracelane
