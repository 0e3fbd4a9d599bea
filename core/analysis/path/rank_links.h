#pragma once

#include "core/analysis/path/rank_lanes.h"

namespace tracelane {

// These tie the lanes of one rank together. A wait's own link is cut down to what it would take if
// it found nothing to wait for, and a link from what ended it takes its place.

// Launches, and the waits of streams for each other.
void linkStreams(RankLanes& rank);
// The host's calls that wait for a device.
void linkSynchronisations(RankLanes& rank);
// Threads that start each other's work, and wait for it.
void linkThreads(RankLanes& rank);

// When each piece of work on a rank's streams ended, the earlier steps' last included.
class StreamEnds {
 public:
  explicit StreamEnds(const RankLanes& rank);

  // The last that lies after `from` and no later than `to`, or kNoMoment.
  [[nodiscard]] Moment lastIn(Picos from, Picos to) const;

 private:
  const StepGraph* graph_;
  std::vector<Moment> ends_;
};

// A wait is tied to this many lanes at most, so that its cost has a bound.
constexpr size_t kMostLanesAwaited = 64;

}  // namespace tracelane
