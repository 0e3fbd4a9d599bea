#pragma once

#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// A start or an end of something on a thread or a stream.
using Moment = uint32_t;
using LinkIndex = uint32_t;
using ScopeIndex = uint32_t;
constexpr Moment kNoMoment = UINT32_MAX;
constexpr LinkIndex kNoLink = UINT32_MAX;
constexpr ScopeIndex kNoScope = UINT32_MAX;

// Why one moment follows another.
enum class Tie : uint8_t {
  // An event takes the time, for the link's reason.
  kOwnTime,
  kLaunchDelay,
  kKernelGap,
  kStreamWait,
  kThreadWait,
  // The last rank's arrival at a collective. It takes no time.
  kArrival,
  kLateStart,
  kEarlierWork,
  // A device stands still, and the profile does not say why.
  kUnexplained,
};

// `to` comes no sooner than `time` after `from`.
struct Link {
  Moment from;
  Moment to;
  Picos time;
  // What takes the time, or what waits through it.
  EventId event;
  ScopeIndex scope = kNoScope;
  Tie tie = Tie::kOwnTime;
  reason::Reason reason = reason::kUnrecorded;
};

reason::Description describeTie(Tie tie, reason::Reason reason);

// An event and what lies around it. Around a device's work lies what is around its launch.
struct EventScope {
  ScopeIndex outer;
  TypeId type;
  bool onDevice;
};

// A thread or a stream is free for the next step once it is done with this one.
struct Carry {
  Moment entry;
  Moment exit;
  // What it did before its entry, or else the step's marker.
  EventId earlier;
  bool isHome;
};

struct GraphRank {
  const Step* step;
  // Where the next step starts.
  Moment end;
  // The step's start, on the graph's clock.
  Picos start;
};

// One device's or host's arrival at a collective that others share.
struct Arrival {
  LinkIndex link;
  uint32_t rank;
  DeviceIndex device;
};

// One step of a job on all its ranks, as moments and what ties them. Each moment comes as soon as
// all its links allow, and with the recorded durations that is when it was recorded.
struct StepGraph {
  Moment addMoment(Picos time) {
    times.push_back(time);
    return static_cast<Moment>(times.size() - 1);
  }
  LinkIndex addLink(const Link& link) {
    links.push_back(link);
    return static_cast<LinkIndex>(links.size() - 1);
  }
  [[nodiscard]] Picos between(Moment from, Moment to) const { return times[to] - times[from]; }
  // Fills `order` and `circular`.
  void sortLinks();

  // As recorded, with the ranks' clocks moved so that their collectives end together.
  std::vector<Picos> times;
  std::vector<Link> links;
  // Each link comes after all that lead to its start.
  std::vector<LinkIndex> order;
  // Left out of it, since they would close a circle. Only wrong clocks or wrong guesses make one.
  std::vector<LinkIndex> circular;
  // An outer one comes before those inside it.
  std::vector<EventScope> scopes;
  std::vector<Carry> carries;
  // The ends of these waited for an earlier step, and came no sooner than they were recorded.
  std::vector<LinkIndex> heldBack;
  // Those of one collective are neighbours.
  std::vector<Arrival> arrivals;
  // The first is the one whose step is explained.
  std::vector<GraphRank> ranks;
};

}  // namespace tracelane
