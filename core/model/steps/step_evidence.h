#pragma once

#include <vector>

#include "core/model/roles.h"

namespace tracelane {

// One turn of a loop starts with each.
struct Occurrence {
  EventId id;
  // Among the track's events.
  uint32_t position;
  Picos start;
  Picos end;
};

using Occurrences = std::vector<Occurrence>;

struct LoopEvidence {
  enum Verdict {
    kSteps,
    // The turns do different things, and only share a name.
    kUnlike,
    // They are parts of one pass through a model.
    kLayers,
    // Several of them lead up to each update of the weights.
    kMicrobatches,
  };

  Verdict verdict = kSteps;
  std::vector<Picos> updateEnds;
};

// What the turns of a loop are, judging by what they hold and by what lies around them.
LoopEvidence weighLoop(const Trace& trace, const Roles& roles, const Track& track,
                       const Occurrences& turns);

}  // namespace tracelane
