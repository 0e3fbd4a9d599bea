#pragma once

#include <cmath>
#include <vector>

#include "core/base/key_table.h"
#include "core/base/numbers.h"
#include "core/model/arg_fingerprint.h"
#include "core/model/roles.h"

namespace tracelane {

using TallyIndex = uint32_t;
constexpr TallyIndex kNoTally = KeyTable::kAbsent;

struct TallyContext {
  // The PyTorch op around the event, or around its launch. It comes earlier in the list.
  TallyIndex owner = kNoTally;
  // The call around its launch that made it a collective.
  TallyIndex caller = kNoTally;
  bool onDevice = false;
  // Inside a compiler, whose passes are named after what they work on.
  bool compiling = false;
  bool eager = false;

  bool operator==(const TallyContext&) const = default;
};

// The sums over events that are alike in all that a tool reads. Tools work on these few rather
// than on the many events.
struct Tally : TallyContext {
  Activity activity = Activity::kNone;
  // Its fields that describe the work are those of all the others.
  EventRef longest = Event{.duration = -1};
  int64_t count = 0;
  PicoSum total = 0;
  // Less the ops directly inside.
  PicoSum self = 0;
  Picos shortest = kForever;
  // As the events themselves state them.
  double flops = kUnknown;
  double bytes = kUnknown;
  const ArgField* flopsField = nullptr;
  const ArgField* bytesField = nullptr;
};

class Tallies {
 public:
  Tallies(const Trace& trace, const Roles& roles);

  TallyIndex indexOf(const Event& event, TallyContext context) {
    const TallyIndex recent = recentOfType_[event.type];
    return recent != kNoTally && all[recent] == context ? recent : lookUp(event, context);
  }

  // `event` stands for `count` occurrences that took `time` together.
  void add(TallyIndex index, const Event& event, int64_t count, PicoSum time) {
    Tally& tally = all[index];
    tally.count += count;
    tally.total += time;
    tally.self += time;
    if (event.duration < tally.shortest) tally.shortest = event.duration;
    if (event.duration > tally.longest.duration) tally.longest = event;
    if (tally.flopsField != nullptr || tally.bytesField != nullptr) addCost(tally, event, count);
  }

  std::vector<Tally> all;

 private:
  TallyIndex lookUp(const Event& event, TallyContext context);
  void addCost(Tally& tally, const Event& event, int64_t count) const;

  const Trace* trace_;
  const Roles* roles_;
  ArgFingerprint fingerprint_;
  KeyTable index_;
  // Only for types whose events are all alike.
  std::vector<TallyIndex> recentOfType_;
};

}  // namespace tracelane
