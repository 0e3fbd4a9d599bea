#include "core/model/steps/step_evidence.h"

#include <algorithm>

#include "core/model/steps/step.h"

namespace tracelane {
namespace {

// Of the turns. Fewer with the same names in them are not one loop.
constexpr double kAlikeShare = 0.7;
// The same for two kinds of turn together.
constexpr double kTwoKindsShare = 0.9;
// Of a turn's events: more of another kind before and after the loop are the rest of a model.
constexpr double kForeignShare = 0.02;

bool isWork(const Role& role, bool onDevice) {
  return onDevice ? role.onDevice == Activity::kCompute : role.has(trait::kAnyOp);
}

// What one walk over the track finds.
struct Survey {
  // For each turn, a digest of the names in it.
  std::vector<uint64_t> digests;
  std::vector<Picos> updateEnds;
  // Turns that fetch a batch, run a backward pass or read a result back. Layers do none of these.
  size_t completeTurns = 0;
  // Work before the first turn and after the last, under names that no turn has.
  size_t foreignBefore = 0;
  size_t foreignAfter = 0;
  bool insideOnePass = false;
};

struct LabelUse {
  uint32_t lastTurn = 0;
  uint32_t turns = 0;
  uint32_t before = 0;
  uint32_t after = 0;
};

bool endsOrBeginsPass(const Trace& trace, const Event& event, const Role& role, bool onDevice) {
  if (onDevice) return role.onDevice == Activity::kCopyIn || role.onDevice == Activity::kCopyOut;
  return role.onHost == Activity::kInput || role.onHost == Activity::kSync ||
         role.has(trait::kOptimizer) ||
         (role.has(trait::kAnnotation) && means(trace.name(event), Meaning::kBackwardPass));
}

bool isOnePass(const Trace& trace, const Event& event, const Role& role) {
  if (role.has(trait::kModuleCall | trait::kTorchOp)) return true;
  const Name name(trace.name(event));
  return role.has(trait::kAnnotation) &&
         (name.means(Meaning::kForwardPass) || name.means(Meaning::kBackwardPass) ||
          role.onHost == Activity::kCompile);
}

Survey survey(const Trace& trace, const Roles& roles, const Track& track,
              const Occurrences& turns) {
  const bool onDevice = roles[track].use == TrackUse::kStream;
  const uint32_t end = 2 * turns.back().position - turns[turns.size() - 2].position;
  Survey found{.digests = std::vector<uint64_t>(turns.size())};
  KeyTable index;
  std::vector<LabelUse> labels;
  // Counted from 1.
  uint32_t turn = 0;
  uint32_t lastComplete = 0;
  uint32_t position = 0;
  for (TrackCursor cursor(trace.types, track); cursor.next(); ++position) {
    const Event& event = cursor.event();
    const Role& role = roles[event];
    if (turn < turns.size() && position == turns[turn].position) ++turn;
    if (role.has(trait::kOptimizer) &&
        (found.updateEnds.empty() || event.start >= found.updateEnds.back())) {
      // Two optimizers in a row make one update.
      if (!found.updateEnds.empty() && turn > 0 && found.updateEnds.back() > turns[turn - 1].start)
        found.updateEnds.pop_back();
      found.updateEnds.push_back(event.end());
    }
    if (turn == 0 && event.end() >= turns.back().start)
      found.insideOnePass |= isOnePass(trace, event, role);
    if (role.has(trait::kPythonFrame | trait::kMemory | trait::kNotWork)) continue;
    LabelUse& label = itemFor(role.label, index, labels);
    if (turn == 0 || position >= end) {
      if (isWork(role, onDevice)) ++(turn == 0 ? label.before : label.after);
    } else if (std::exchange(label.lastTurn, turn) != turn) {
      ++label.turns;
      found.digests[turn - 1] += mixHash(1, role.label);
      if (endsOrBeginsPass(trace, event, role, onDevice) &&
          std::exchange(lastComplete, turn) != turn)
        ++found.completeTurns;
    }
  }
  for (const LabelUse& label : labels) {
    if (label.turns > 1) continue;
    found.foreignBefore += label.before;
    found.foreignAfter += label.after;
  }
  return found;
}

bool areAlike(const std::vector<uint64_t>& digests) {
  KeyTable index;
  std::vector<double> counts;
  for (const uint64_t digest : digests) ++itemFor(digest, index, counts);
  counts.push_back(0);
  std::partial_sort(counts.begin(), counts.begin() + 2, counts.end(), std::greater());
  const auto all = static_cast<double>(digests.size());
  return counts[0] >= kAlikeShare * all ||
         (counts[1] >= 3 && counts[0] + counts[1] >= kTwoKindsShare * all) ||
         // The first and the last may be cut off, which weighs much among few.
         counts[0] + 2 >= std::max(all, 4.0);
}

}  // namespace

LoopEvidence weighLoop(const Trace& trace, const Roles& roles, const Track& track,
                       const Occurrences& turns) {
  Survey found = survey(trace, roles, track, turns);
  const auto count = static_cast<double>(turns.size());
  if (found.insideOnePass) return {LoopEvidence::kLayers};
  if (!found.updateEnds.empty()) {
    const bool eachUpdates = 3 * found.updateEnds.size() >= 2 * turns.size();
    return {eachUpdates ? LoopEvidence::kSteps : LoopEvidence::kMicrobatches,
            std::move(found.updateEnds)};
  }
  if (!areAlike(found.digests)) return {LoopEvidence::kUnlike};
  if (2 * found.completeTurns > turns.size() || roles[track].use == TrackUse::kModules) return {};
  const double eventsPerTurn = (turns.back().position - turns[0].position) / (count - 1);
  const auto foreign = static_cast<double>(std::min(found.foreignBefore, found.foreignAfter));
  return {foreign > kForeignShare * eventsPerTurn ? LoopEvidence::kLayers : LoopEvidence::kSteps};
}

}  // namespace tracelane
