#include "core/analysis/findings/lateness.h"

#include <algorithm>
#include <array>

#include "core/analysis/summaries/collective_calls.h"

namespace tracelane {
namespace {

// Of the step. A stage that computes for less limits nobody.
constexpr double kLimitingShare = 0.5;
// Ranks that wait for each other go round at one pace, within this share.
constexpr double kSamePaceShare = 0.1;

// In milliseconds.
enum Measure : size_t {
  // The step, less communication.
  kOwn,
  // The same, with the time since the previous step.
  kOwnWithLead,
  // Communication in the step and since the previous one.
  kWaitWithLead,
  // Communication in the step, and all time until the next one.
  kWaitWithPause,
  // Communication until the next step ends, as a device that lags its host shows it.
  kWaitWithNext,
  // The exposed time of its collectives before their last member arrived.
  kWaitInCalls,
  kCompute,
  kPeriod,
  kMeasureCount,
};

using Measures = std::array<double, kMeasureCount>;

uint64_t turnKey(const Step& step, DeviceIndex device) {
  return uint64_t{step.event} << 32 | (device == kNoDevice ? 0 : device);
}

struct CallWaits {
  KeyTable index;
  std::vector<Picos> ofTurns;
  // Or has no collectives at all, so that waits leave no trace.
  bool isPipeline;
};

CallWaits sumCallWaits(HostSet& hostSet) {
  const CollectiveCalls found = matchCollectives(hostSet);
  CallWaits waits{.isPipeline = found.calls.empty()};
  for (const MatchedCall& call : found.calls) {
    waits.isPipeline |= call.details->isPointToPoint();
    if (call.step == nullptr || call.details->isPointToPoint()) continue;
    // What was hidden is taken to be the wait, since that comes first.
    itemFor(turnKey(*call.step, call.device), waits.index, waits.ofTurns) +=
        std::max<Picos>(0, call.wait() - (call.duration - call.exposed));
  }
  return waits;
}

Measures measure(RunModel& model, const CallWaits& waits, Turn& turn) {
  const Step& step = *turn.ref->step;
  const DeviceAccount& account = model.account(step.host).devices[turn.device];
  const auto inStep = [&](size_t i) { return account.steps[i].part(part::kCommunication); };
  const auto byEndOf = [&](size_t i) { return account.communicationBefore[i] + inStep(i); };
  const size_t i = turn.ref->index;
  const bool follows = i > 0 && (&step)[-1].hasNext;
  turn.lead = {follows ? std::min((&step)[-1].window.end, step.window.start) : step.window.start,
               step.window.start};

  const Picos duration = account.steps[i].duration();
  const Picos withLead = follows ? byEndOf(i) - byEndOf(i - 1) : inStep(i);
  const bool isLast = i + 1 == account.steps.size();
  const Picos untilEnd =
      isLast ? account.whole.part(part::kCommunication) - account.communicationBefore[i]
             : inStep(i);
  const Picos withNext = step.hasNext ? byEndOf(i + 1) - account.communicationBefore[i] : untilEnd;
  const Picos withPause =
      step.hasNext ? inStep(i) + step.period - step.window.duration() : untilEnd;
  const uint32_t waited = waits.index.find(turnKey(step, turn.device));
  return {toMillis(duration - inStep(i)),
          toMillis(duration + turn.lead.duration() - withLead),
          toMillis(withLead),
          toMillis(withPause),
          toMillis(withNext),
          waited == KeyTable::kAbsent ? 0 : toMillis(waits.ofTurns[waited]),
          toMillis(account.steps[i].part(part::kCompute)),
          toMillis(step.period)};
}

// For each value, how far it lies above the median of the others.
std::vector<double> aboveOthers(const std::vector<Measures>& hosts, Measure which) {
  std::vector<double> values;
  for (const Measures& host : hosts) values.push_back(host[which]);
  const std::vector<uint32_t> order = ascendingIndexes(values);
  std::vector<double> above(values.size());
  for (size_t rank = 0; rank < order.size(); ++rank) {
    const auto other = [&](size_t i) { return values[order[i < rank ? i : i + 1]]; };
    const size_t others = order.size() - 1;
    above[order[rank]] = values[order[rank]] - (other((others - 1) / 2) + other(others / 2)) / 2;
  }
  return above;
}

// `above` is how far each of its measures lies above the median of the others.
void judge(Turn& turn, const Measures& own, const Measures& above, bool isPipeline) {
  // Time between steps may be a wait that nothing marks. It is held against a host only as far as
  // the others then spent longer in collectives.
  const double withLead = std::min(above[kOwnWithLead], -above[kWaitWithLead]);
  turn.lateBeforeStep = withLead > 2 * std::max(0.0, above[kOwn]);
  turn.lateMs = turn.lateBeforeStep ? withLead : above[kOwn];
  turn.waitedMs = -std::min({above[kWaitWithLead], above[kWaitWithPause], above[kWaitWithNext]});

  const auto overrule = [&](double ms) {
    if (ms <= 2 * std::max(0.0, std::min(turn.lateMs, turn.waitedMs))) return false;
    turn.lateMs = turn.waitedMs = ms;
    turn.lateBeforeStep = false;
    return true;
  };
  turn.onlyArrivesLate = overrule(-above[kWaitInCalls]);
  const bool limits = own[kCompute] >= kLimitingShare * own[kPeriod] &&
                      std::fabs(above[kPeriod]) <= kSamePaceShare * own[kPeriod];
  if (isPipeline && limits && overrule(above[kCompute])) {
    turn.isHeavyStage = true;
    turn.onlyArrivesLate = false;
  }
}

}  // namespace

std::vector<std::vector<Turn>> measureLateness(FindingContext& context) {
  if (context.ranks.size() < 2 && context.model.account(context.ranks[0]).working.size() < 2)
    return {};
  const CallWaits waits = sumCallWaits(context.hostSet);
  KeyTable index;
  std::vector<std::vector<Turn>> ofDevices;
  for (const SharedStep& shared : context.hostSet.sharedSteps()) {
    std::vector<Turn> turns;
    std::vector<Measures> measures;
    for (const MeasuredStep& ref : shared.ofHosts) {
      if (ref.lostKernels || context.isClaimed(ref.step->host, ref.step->window)) continue;
      for (const DeviceIndex device : context.model.account(ref.step->host).working) {
        measures.push_back(
            measure(context.model, waits, turns.emplace_back(Turn{&shared, &ref, device})));
      }
    }
    if (turns.size() < 2) continue;
    std::vector<Measures> above(turns.size());
    for (size_t which = 0; which < kMeasureCount; ++which) {
      const std::vector<double> values = aboveOthers(measures, static_cast<Measure>(which));
      for (size_t i = 0; i < turns.size(); ++i) above[i][which] = values[i];
    }
    for (size_t i = 0; i < turns.size(); ++i) {
      judge(turns[i], measures[i], above[i], waits.isPipeline);
      itemFor(uint64_t{turns[i].ref->step->host} << 32 | turns[i].device, index, ofDevices)
          .push_back(turns[i]);
    }
  }
  return ofDevices;
}

}  // namespace tracelane
