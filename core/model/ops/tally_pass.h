#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/model/ops/tallies.h"
#include "core/model/steps/membership.h"

namespace tracelane {

// One collective on one rank.
struct CollectiveCall {
  EventId event;
  TallyIndex tally;
  // kNoDevice for one that a thread sits out.
  DeviceIndex device;
  // From the host's first event.
  Picos start;
  Picos duration;
};

struct LaunchCount {
  uint32_t made = 0;
  // Those with no kernel in the profile.
  uint32_t lost = 0;
};

// What one pass over a host's events leaves for the tables and for the account of time.
struct HostTallies {
  std::vector<Tally> tallies;
  // From each thread's first op to its last, summed.
  PicoSum threadSpans = 0;
  // From each device's first work to its last, summed.
  PicoSum deviceSpans = 0;
  // The time in which each device works, summed. Work that overlaps counts once.
  PicoSum deviceBusy = 0;
  size_t activeDevices = 0;

  // By start.
  std::vector<CollectiveCall> collectives;
  // For each stream, by its events' ids: their activities, given the calls that launched them.
  std::map<TrackId, PagedArray<Activity>> streamActivities;
  // For each thread's long call that made a copy: the copy's activity.
  KeyTable copyOfCall;
  // The threads that launched any of the devices' work.
  std::vector<TrackId> launchers;
  LaunchCount launches;
  std::vector<LaunchCount> launchesOfSteps;
  EventId firstLostLaunch = kNoEvent;
};

// A call into a device's runtime that takes longer has waited for something.
constexpr Picos kLongestPromptCall = 100 * kPicosPerMicro;

class TallyPass {
 public:
  struct Options {
    // Hears of each event's tally. A track's events come in time order.
    std::function<void(const Track&, const Event&, TallyIndex)> observe;
    // For each step, whether its events count. Empty for all events, those outside the steps too.
    std::vector<bool> steps;
  };

  TallyPass(const Trace& trace, const Roles& roles, const Membership& membership, HostId host,
            size_t stepCount, Options options = {});

  // It may pause, and goes on where it stopped.
  HostTallies run();

 private:
  // What the events at one depth inherit.
  struct Scope {
    TallyIndex op = kNoTally;
    TallyIndex collectiveCaller = kNoTally;
    bool eager = false;
    bool compiling = false;
    bool inCollective = false;
  };
  struct Walk {
    NestingCursor cursor;
    std::vector<Scope> scopes;
    PagedArray<Activity>* activities = nullptr;
    // Of its ops, or of a stream's work.
    TimeRange extent{kForever, -kForever};
    bool capturing = false;
  };
  struct Launch {
    EventId call;
    TallyIndex op;
    TallyIndex collectiveCaller;
    bool awaitsKernel;
    bool isLongCopy;
    bool hasWork = false;
  };

  [[nodiscard]] bool counts(const Event& event) const;
  void addAggregates(const Track& track);
  void visitOnThread(const Track& track, Walk& walk);
  void visitOnStream(const Track& track, Walk& walk);
  TallyIndex add(const Track& track, Walk& walk, TallyContext context, bool nests);
  void walk(const Track& track);
  void countLaunches();
  void measureBusyTime();

  const Trace* trace_;
  const Roles* roles_;
  const Membership* membership_;
  HostId host_;
  Options options_;
  // Threads first, so that a launch is known before its kernel.
  std::vector<TrackId> tracks_;
  size_t nextTrack_ = 0;
  std::optional<Walk> walk_;
  Tallies tallies_;
  KeyTable launchIndex_;
  std::vector<Launch> launches_;
  std::vector<TimeRange> deviceExtents_;
  HostTallies result_;
};

}  // namespace tracelane
