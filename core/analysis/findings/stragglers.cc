// A straggler spends more time on its own work than the other hosts do in the same step, while
// they wait. Only durations are compared, so the hosts' clocks need not agree.

#include <algorithm>

#include "core/analysis/findings/cause.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Late by this share of a step, and by this many spreads of a host's own lateness.
constexpr double kLateShare = 0.25;
constexpr double kLateSpreads = 5;
// A host that is late in most steps stands out sooner.
constexpr double kAlwaysLateShare = 0.05;
constexpr double kAlwaysLateSpreads = 2;
constexpr size_t kStepsForAlways = 4;
// Of its lateness. Hosts that wait for less than this do not depend on it.
constexpr double kWaitedShare = 0.3;
constexpr size_t kHostsCompared = 3;
constexpr size_t kMostStragglers = 5;
constexpr size_t kStepsInSentence = 5;

// One host in one step, in milliseconds.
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
  kMeasureCount,
};
using Measures = std::array<double, kMeasureCount>;

struct Turn {
  const SharedStep* shared;
  const MeasuredStep* ref;
  // From the end of the previous step.
  TimeRange lead;
  TimeRange withPauses;
  double lateMs = 0;
  double waitedMs = 0;
  bool lateBeforeStep = false;
};

Measures measure(RunModel& model, Turn& turn) {
  const MeasuredStep& ref = *turn.ref;
  const HostMeasurements& measurements = model.measurements(ref.step->host);
  const std::vector<Step>& steps = model.steps(ref.step->host).steps;
  const auto inStep = [&](size_t i) { return measurements.steps[i].parts[part::kCommunication]; };
  const auto byEndOf = [&](size_t i) { return measurements.communicationBefore[i] + inStep(i); };
  const size_t i = ref.index;
  const TimeRange window = ref.step->window;
  const bool last = i + 1 == steps.size();

  turn.lead = {i > 0 ? std::min(steps[i - 1].window.end, window.start) : window.start,
               window.start};
  turn.withPauses = {turn.lead.start, last ? kForever : steps[i + 1].window.start};
  const Picos withLead = i > 0 ? byEndOf(i) - byEndOf(i - 1) : inStep(i);
  const Picos withNext = (last ? measurements.whole.parts[part::kCommunication] : byEndOf(i + 1)) -
                         measurements.communicationBefore[i];
  return {toMillis(window.duration() - inStep(i)),
          toMillis(window.end - turn.lead.start - withLead), toMillis(withLead),
          toMillis(last ? withNext : inStep(i) + steps[i + 1].window.start - window.end),
          toMillis(withNext)};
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

// For each host, its steps.
std::vector<std::vector<Turn>> compareHosts(FindingContext& context) {
  std::vector<std::vector<Turn>> ofHosts(context.trace.hosts.size());
  for (const SharedStep& shared : context.typical.steps) {
    if (shared.ofHosts.size() < 2) continue;
    std::vector<Measures> measures;
    for (const MeasuredStep& ref : shared.ofHosts) {
      Turn& turn = ofHosts[ref.step->host].emplace_back(Turn{&shared, &ref});
      measures.push_back(measure(context.model, turn));
    }
    std::array<std::vector<double>, kMeasureCount> above;
    for (size_t i = 0; i < kMeasureCount; ++i) above[i] = aboveOthers(measures, Measure(i));
    for (size_t i = 0; i < measures.size(); ++i) {
      Turn& turn = ofHosts[shared.ofHosts[i].step->host].back();
      // Time between steps may be a wait that nothing marks. It is held against a host only as far
      // as the others then spent longer in collectives.
      const double withLead = std::min(above[kOwnWithLead][i], -above[kWaitWithLead][i]);
      turn.lateBeforeStep = withLead > 2 * std::max(0.0, above[kOwn][i]);
      turn.lateMs = turn.lateBeforeStep ? withLead : above[kOwn][i];
      turn.waitedMs =
          -std::min({above[kWaitWithLead][i], above[kWaitWithPause][i], above[kWaitWithNext][i]});
    }
  }
  return ofHosts;
}

double usualLateness(const std::vector<Turn>& turns) {
  std::vector<double> lateMs;
  for (const Turn& turn : turns) lateMs.push_back(turn.lateMs);
  return median(lateMs);
}

// Keeps only the steps in which each host held up the others.
void keepLateTurns(std::vector<std::vector<Turn>>& ofHosts, double stepMs) {
  std::vector<double> deviations;
  for (const std::vector<Turn>& turns : ofHosts) {
    const double usual = usualLateness(turns);
    for (const Turn& turn : turns) deviations.push_back(turn.lateMs - usual);
  }
  const double spread = robustSpread(deviations);
  for (std::vector<Turn>& turns : ofHosts) {
    const double usual = usualLateness(turns);
    const bool always = turns.size() >= kStepsForAlways &&
                        usual > std::max(kAlwaysLateShare * stepMs, kAlwaysLateSpreads * spread);
    const double least = always ? usual / 2 : std::max(kLateShare * stepMs, kLateSpreads * spread);
    std::erase_if(turns, [&](const Turn& turn) {
      return turn.lateMs <= least || turn.waitedMs < kWaitedShare * turn.lateMs;
    });
  }
}

double waitedMs(const std::vector<Turn>& turns) {
  double sum = 0;
  for (const Turn& turn : turns) sum += std::min(turn.waitedMs, turn.lateMs);
  return sum;
}

void report(FindingContext& context, const std::vector<Turn>& turns) {
  const Turn* worst = turns.data();
  std::vector<const Step*> steps;
  for (const Turn& turn : turns) {
    if (turn.lateMs > worst->lateMs) worst = &turn;
    steps.push_back(turn.ref->step);
  }
  const Step& step = *worst->ref->step;
  std::vector<const TimeByLabel*> others;
  for (const MeasuredStep& ref : worst->shared->ofHosts) {
    if (ref.step != &step && others.size() < kHostsCompared) {
      others.push_back(&context.timeByLabel(*ref.step));
    }
  }
  const TimeByLabel lead(context.model, step.host, worst->lead);
  const Picos late = fromMillis(worst->lateMs);
  const Cause cause = worst->lateBeforeStep
                          ? findHostActivity(context.roles, lead)
                          : findCause(context.roles, context.timeByLabel(step), others, late);

  Finding& finding = context.add("straggler", &step);
  const Figure listed = listSteps(steps);
  const std::string when =
      steps.size() > kStepsInSentence
          ? sentence("{} of {} steps",
                     {std::to_string(steps.size()), std::to_string(context.typical.steps.size())})
          : sentence("{} {}", {steps.size() > 1 ? "steps" : "step", listed.text});
  const std::string why =
      !cause ? "no one event accounts for it"
      : worst->lateBeforeStep
          ? sentence("before the step it spent {} in {}",
                     {timeText(cause.entry->total), cause.name(context.trace)})
          : sentence("{} took {}{} against {} elsewhere",
                     {cause.name(context.trace), steps.size() > 1 ? "up to " : "",
                      timeText(cause.entry->total), timeText(cause.usual)});
  finding.cost = fromMillis(waitedMs(turns));
  finding.summary = sentence("{} is the straggler in {}: {}, and the other {} waited {}{}.",
                             {context.trace.hosts[step.host].name, when, why,
                              worst->shared->ofHosts.size() > 2 ? "hosts" : "host",
                              timeText(*finding.cost), steps.size() > 1 ? " in all" : ""});
  finding.figures = {Figure::time("Late by", late), Figure::time("Others waited", *finding.cost),
                     Figure::time("Typical step", context.typical.duration), listed};
  finding.advice =
      "Look for what sets this host apart: its share of the data, its disk or network, a throttled "
      "device, or work that only it does.";
  if (worst->lateBeforeStep) finding.range->start = worst->lead.start;
  cause.showIn(finding);
  finding.events.push_back(step.event);
}

// The late steps, and the others' wait around them, need no further finding.
void claim(FindingContext& context, const Turn& late) {
  for (const MeasuredStep& ref : late.shared->ofHosts) {
    Turn turn{late.shared, &ref};
    measure(context.model, turn);
    context.claim(ref.step->host, turn.withPauses);
  }
}

}  // namespace

void findStragglers(FindingContext& context) {
  std::vector<std::vector<Turn>> ofHosts = compareHosts(context);
  keepLateTurns(ofHosts, toMillis(context.typical.duration));
  sortBy(ofHosts, [](const std::vector<Turn>& turns) { return -waitedMs(turns); });
  for (size_t i = 0; i < std::min(ofHosts.size(), kMostStragglers) && !ofHosts[i].empty(); ++i) {
    report(context, ofHosts[i]);
    for (const Turn& turn : ofHosts[i]) claim(context, turn);
  }
}

}  // namespace tracelane
