// A straggler spends more time on its own work than the others do in the same step, while they
// wait.

#include <algorithm>

#include "core/analysis/findings/call_site.h"
#include "core/analysis/findings/cause.h"
#include "core/analysis/findings/finding_query.h"
#include "core/analysis/findings/lateness.h"

namespace tracelane {
namespace {

// Late by this share of a step, and by this many spreads of a device's own lateness.
constexpr double kLateShare = 0.25;
constexpr double kLateSpreads = 6;
// With too few steps for a spread, where the collectives themselves show the wait.
constexpr double kLateShareOfFew = 0.15;
// One that is late in most steps stands out sooner.
constexpr double kAlwaysLateShare = 0.05;
constexpr double kAlwaysLateSpreads = 2;
constexpr size_t kStepsForAlways = 4;
// Of its lateness. Those that wait for less than this do not depend on it.
constexpr double kWaitedShare = 0.3;
constexpr size_t kOthersCompared = 3;
constexpr size_t kMostStragglers = 8;
constexpr size_t kStepsInSentence = 5;

using Turns = std::vector<Turn>;

double stepMsOf(const Turn& turn) { return toMillis(turn.shared->slowest().duration()); }

// As a share of the step, so that steps of all kinds and sizes compare.
double usualLateShare(const Turns& turns) {
  std::vector<double> shares;
  for (const Turn& turn : turns) shares.push_back(turn.lateMs / std::max(1e-9, stepMsOf(turn)));
  return median(shares);
}

// Keeps only the steps in which each held up the others.
void keepLateTurns(std::vector<Turns>& ofDevices) {
  std::vector<double> deviations;
  for (const Turns& turns : ofDevices) {
    const double usual = usualLateShare(turns);
    for (const Turn& turn : turns)
      deviations.push_back(turn.lateMs / std::max(1e-9, stepMsOf(turn)) - usual);
  }
  const double spread = robustSpread(deviations);
  for (Turns& turns : ofDevices) {
    const double usual = usualLateShare(turns);
    const bool isFew = turns.size() < kStepsForAlways;
    const double sureSpreads =
        std::max(kAlwaysLateSpreads, kLateSpreads / std::sqrt(static_cast<double>(turns.size())));
    const auto isPlainlyLate = [](const Turn& turn) {
      return turn.lateMs > kLateShareOfFew * stepMsOf(turn);
    };
    const bool always = isFew ? std::all_of(turns.begin(), turns.end(), isPlainlyLate)
                              : usual > std::max(kAlwaysLateShare, sureSpreads * spread);
    const double least = std::max(isFew ? kLateShareOfFew : kLateShare, kLateSpreads * spread);
    std::erase_if(turns, [&](const Turn& turn) {
      // The step as it would have been without the delay, with any pause that all ranks made.
      const double wholeMs =
          stepMsOf(turn) + (turn.lateBeforeStep ? toMillis(turn.lead.duration()) : 0);
      const double onTimeMs = std::max(wholeMs - turn.lateMs, 0.2 * stepMsOf(turn));
      const bool isLate =
          always ? turn.lateMs > usual / 2 * stepMsOf(turn) : turn.lateMs > least * onTimeMs;
      return !isLate || turn.waitedMs < kWaitedShare * turn.lateMs;
    });
  }
}

double waitedMs(const Turns& turns) {
  double sum = 0;
  for (const Turn& turn : turns) sum += std::min(turn.waitedMs, turn.lateMs);
  return sum;
}

// The median turn of many, which shows what is usual, or the worst of few.
const Turn& tellingTurn(const Turns& turns) {
  const std::vector<uint32_t> order = sortedIndexes(
      turns.size(), [&](uint32_t a, uint32_t b) { return turns[a].lateMs < turns[b].lateMs; });
  return turns[turns.size() > kStepsInSentence ? order[order.size() / 2] : order.back()];
}

Cause causeAgainstOthers(FindingContext& context, const Turn& turn) {
  const auto timesOf = [&](const Step& step, DeviceIndex device) {
    return &context.timeByLabel(
        step, context.roles.host(step.host).devices.size() > 1 ? device : kNoDevice);
  };
  std::vector<const TimeByLabel*> others;
  for (const MeasuredStep& ref : turn.shared->ofHosts) {
    for (const DeviceIndex device : context.model.account(ref.step->host).working) {
      const bool isOwn = ref.step == turn.ref->step && device == turn.device;
      if (!isOwn && others.size() < kOthersCompared) others.push_back(timesOf(*ref.step, device));
    }
  }
  const Cause cause = findCause(context.roles, *timesOf(*turn.ref->step, turn.device), others,
                                fromMillis(turn.lateMs));
  return cause && isWaiting(cause.entry->activity) ? Cause() : cause;
}

// How long after the first host it starts the step, on the shared timeline.
Picos startLag(const Turn& turn) {
  Picos first = kForever;
  for (const MeasuredStep& ref : turn.shared->ofHosts)
    first = std::min(first, ref.step->span.start);
  return turn.ref->step->span.start - first;
}

std::string describeWhy(FindingContext& context, const Turn& turn, const Cause& cause) {
  if (cause && turn.lateBeforeStep)
    return sentence("before the step it spent {} in {}",
                    {timeText(cause.entry->total), cause.name(context)});
  if (turn.onlyArrivesLate && 2 * toMillis(startLag(turn)) > turn.lateMs)
    return sentence("it starts the step {} after the first rank", {timeText(startLag(turn))});
  if (cause)
    return sentence("{} took {} against {} elsewhere",
                    {cause.name(context), timeText(cause.entry->total), timeText(cause.usual)});
  return sentence("it {} {} {}",
                  {turn.isHeavyStage ? "computes for" : "reaches its collectives",
                   timeText(fromMillis(turn.lateMs)),
                   turn.isHeavyStage ? "longer than the others" : "after the others"});
}

std::string adviceFor(FindingContext& context, const Turn& turn, const Cause& cause) {
  if (turn.isHeavyStage)
    return "The slowest stage sets the pace of a pipeline. Move layers from it to the others.";
  if (std::string advice = cause.advice(context.trace); !advice.empty()) return advice;
  if (cause && cause.entry->onDevice)
    return "If its shapes are the others', check this device for throttling or for another job.";
  return {};
}

void report(FindingContext& context, const Turns& turns,
            std::vector<std::pair<uint64_t, Finding*>>& told) {
  const Turn& turn = tellingTurn(turns);
  const Step& step = *turn.ref->step;
  const TimeByLabel lead(context.model, step.host, turn.lead);
  const Cause cause = turn.lateBeforeStep ? findHostActivity(context.roles, lead)
                                          : causeAgainstOthers(context, turn);
  std::vector<const Step*> steps;
  for (const Turn& late : turns) steps.push_back(late.ref->step);
  const Figure listed = stepsFigure(context, steps);
  const std::string when =
      steps.size() > kStepsInSentence
          ? sentence("{} of {} steps", {std::to_string(steps.size()),
                                        std::to_string(context.hostSet.sharedSteps().size())})
          : sentence("{} {}", {steps.size() > 1 ? "steps" : "step", listed.text});
  const std::string name = context.hostSet.nameOf(step.host, turn.device);
  const std::string why = describeWhy(context, turn, cause);

  const uint64_t key = cause ? cause.entry->key() : 0;
  for (const auto& [toldKey, earlier] : told) {
    if (toldKey != key) continue;
    earlier->evidence.push_back(sentence("{} is late too, in {}: {}.", {name, when, why}));
    return;
  }
  Finding& finding = context.add("straggler", &step);
  told.emplace_back(key, &finding);
  finding.cost = fromMillis(waitedMs(turns));
  finding.summary =
      sentence("{} is the straggler in {}: {}, and the others waited {}{}.",
               {name, when, why, timeText(*finding.cost), steps.size() > 1 ? " in all" : ""});
  finding.figures = {
      Figure::time(
          "Late by", fromMillis(turn.lateMs),
          sentence("max(late_ms) FILTER (WHERE event = {})", {std::to_string(step.event)})),
      Figure::time("Others waited", *finding.cost, "sum(min(others_waited_ms, late_ms))"),
      typicalStepFigure(context), listed};
  finding.from =
      sentence("{} AND device = {}", {rowsOf(context, steps, "lateness"),
                                      sqlText(deviceName(context.roles, step.host, turn.device))});
  finding.advice = adviceFor(context, turn, cause);
  if (turn.lateBeforeStep) finding.range->start = turn.lead.start;
  for (const MeasuredStep& other : turn.shared->ofHosts) {
    if (other.step == &step || turn.isHeavyStage || !cause ||
        !(cause.entry->onDevice || cause.entry->activity == Activity::kOp))
      continue;
    if (std::string shapes = describeNewShapes(context.model, step, *other.step); !shapes.empty()) {
      finding.evidence.push_back(std::move(shapes));
      finding.advice = "Give the ranks equal work: balance the examples' lengths among them.";
    }
    break;
  }
  cause.showIn(context, finding);
  finding.events.push_back(step.event);
}

}  // namespace

void findStragglers(FindingContext& context) {
  std::vector<Turns> ofDevices = measureLateness(context);
  keepLateTurns(ofDevices);
  std::erase_if(ofDevices, [](const Turns& turns) { return turns.empty(); });
  sortBy(ofDevices, [](const Turns& turns) { return -waitedMs(turns); });
  ofDevices.resize(std::min(ofDevices.size(), kMostStragglers));
  std::vector<std::pair<uint64_t, Finding*>> told;
  for (const Turns& turns : ofDevices) {
    report(context, turns, told);
    // One that is always late is part of the ordinary step, which others are still compared with.
    if (2 * turns.size() > context.hostSet.sharedSteps().size()) continue;
    for (const Turn& turn : turns) context.claim(*turn.shared);
  }
}

}  // namespace tracelane
