// Steps that are slow, or that hold something unusual. Each cause is one finding.

#include <algorithm>

#include "core/analysis/findings/call_site.h"
#include "core/analysis/findings/finding_query.h"
#include "core/analysis/findings/step_peers.h"

namespace tracelane {
namespace {

// Past this many findings, the remaining steps share one.
constexpr size_t kMostFindings = 8;
// Of the time of all steps, and of one step. A delay below both is a detail.
constexpr double kCostlyShareOfRun = 0.01;
constexpr double kCostlyShareOfStep = 0.5;

using Delays = std::vector<Delay>;

// One for each step of the job: of its hosts, the one that does more than wait, and then the worst.
Delays findAllDelays(FindingContext& context) {
  Delays all;
  KeyTable sharedOfStep;
  for (const KindSummary& kind : context.kinds) {
    KeyTable index;
    std::vector<std::vector<MeasuredStep>> ofHosts;
    for (const SharedStep* shared : kind.steps) {
      for (const MeasuredStep& ref : shared->ofHosts) {
        itemFor(ref.step->host, index, ofHosts).push_back(ref);
        sharedOfStep.add(ref.step->event,
                         static_cast<uint32_t>(shared - context.hostSet.sharedSteps().data()));
      }
    }
    for (std::vector<MeasuredStep>& steps : ofHosts) {
      sortBy(steps, [](const MeasuredStep& ref) { return ref.index; });
      findDelays(context, std::move(steps), all);
    }
  }
  sortBy(all, [](const Delay& delay) {
    return std::pair(delay.cause && isWaiting(delay.cause.entry->activity), -delay.cost);
  });
  KeyTable told;
  Delays delays;
  for (const Delay& delay : all) {
    if (delay.slow) context.claim(delay.step->host, delay.step->window);
    if (told.indexOf(sharedOfStep.find(delay.step->event)) == delays.size())
      delays.push_back(delay);
  }
  sortBy(delays, [](const Delay& delay) { return -delay.cost; });
  return delays;
}

std::string describe(FindingContext& context, const Delay& delay) {
  const Cause& cause = delay.cause;
  const std::string step = context.nameOf(*delay.step);
  const std::string why =
      !cause
          ? "no one event accounts for the difference"
          : sentence("{} took {}{}", {cause.name(context), timeText(cause.entry->total),
                                      cause.usual == 0 ? " and is absent from the typical step"
                                                       : " instead of " + timeText(cause.usual)});
  if (!delay.slow) return sentence("In {}, {}", {step, why});
  return sentence(
      "{} took {} against a typical {}: {}",
      {capitalized(step), timeText(delay.step->window.duration()), timeText(delay.expected), why});
}

Picos totalCost(const Delays& delays) {
  PicoSum cost = 0;
  for (const Delay& delay : delays) cost += static_cast<PicoSum>(delay.cost);
  return fromMillis(toMillis(cost));
}

Figure stepsOf(FindingContext& context, const Delays& delays) {
  std::vector<const Step*> steps;
  for (const Delay& delay : delays) steps.push_back(delay.step);
  sortBy(steps, [](const Step* step) { return step->span.start; });
  return stepsFigure(context, steps);
}

// The first of the delays stands for them all.
Finding& report(FindingContext& context, const Delays& delays, std::string_view others) {
  const Delay& worst = delays[0];
  Finding& finding = context.add(worst.slow ? "slow-step" : "unusual-event", worst.step);
  finding.summary = describe(context, worst);
  if (delays.size() > 1)
    finding.summary += sentence(others, {countText(delays.size() - 1, "more step")});
  finding.summary += '.';
  finding.cost = totalCost(delays);
  finding.advice = worst.cause.advice(context.trace);
  finding.figures = {Figure::time("Step", worst.step->window.duration(), "duration_ms"),
                     Figure::time("Expected", worst.expected, worst.expectedSql())};
  finding.from = rowOf(*worst.step);
  if (worst.cause) {
    const LabelTime& entry = *worst.cause.entry;
    finding.figures.push_back(
        Figure::time("Event", entry.total, labelTimeSql(context.trace, entry, {&worst.step, 1})));
    finding.figures.push_back(Figure::time("Event in a typical step", worst.cause.usual,
                                           labelTimeSql(context.trace, entry, worst.ordinary)));
  }
  if (delays.size() > 1) finding.figures.push_back(stepsOf(context, delays));
  worst.cause.showIn(context, finding);
  finding.events.push_back(worst.step->event);

  // A server's shapes differ from step to step anyway.
  if (!worst.ordinary.empty() && finding.advice.empty() && !worst.step->size.requests &&
      worst.cause && worst.cause.usual > 0) {
    if (std::string shapes = describeNewShapes(context.model, *worst.step, *worst.ordinary[0]);
        !shapes.empty()) {
      finding.evidence.push_back(std::move(shapes));
      finding.advice = kShapeAdvice;
    }
  }
  return finding;
}

// An earlier finding about every step has this cause already, or null.
Finding* findingWithCause(FindingContext& context, const Cause& cause) {
  if (!cause) return nullptr;
  if (cause.entry->activity == Activity::kInput) return context.find("input-bound");
  const bool communicates = cause.entry->activity == Activity::kCollective ||
                            cause.entry->activity == Activity::kHostCollective;
  return communicates ? context.find("exposed-communication") : nullptr;
}

// Ordinary work that took up to about twice as long, or nothing in particular: a busy machine.
bool isJitter(const Delay& delay) {
  return delay.cost < delay.expected &&
         (!delay.cause ||
          (!delay.cause.entry->onDevice && delay.cause.extra() < 2 * delay.cause.usual));
}

}  // namespace

void findSlowSteps(FindingContext& context) {
  PicoSum runTime = 0;
  for (const KindSummary& kind : context.kinds) runTime += kind.total;
  KeyTable index;
  std::vector<Delays> causes;
  Delays milder;
  for (const Delay& delay : findAllDelays(context)) {
    const uint64_t key = delay.cause ? delay.cause.entry->key() : 0;
    (delay.examined ? itemFor(key, index, causes) : milder).push_back(delay);
  }
  sortBy(causes, [](const Delays& delays) { return -totalCost(delays); });

  const size_t first = context.findings.size();
  Delays rest;
  for (const Delays& delays : causes) {
    const Delay& worst = delays[0];
    if (Finding* earlier = findingWithCause(context, worst.cause)) {
      earlier->evidence.push_back(describe(context, worst) + '.');
      *earlier->cost += totalCost(delays);
      continue;
    }
    const bool isNamedWork = worst.cause && worst.cause.usual == 0;
    const bool isSmall = !isNamedWork &&
                         static_cast<PicoSum>(totalCost(delays)) < kCostlyShareOfRun * runTime &&
                         toMillis(worst.cost) < kCostlyShareOfStep * toMillis(worst.expected);
    const size_t told = context.findings.size() - first;
    if (told >= kMostFindings || (told > 0 && (isSmall || isJitter(worst)))) {
      rest.insert(rest.end(), delays.begin(), delays.end());
    } else {
      report(context, delays, ", and the same holds for {}").weight =
          isSmall ? Finding::Weight::kDetail : Finding::Weight::kProblem;
    }
  }
  if (context.findings.size() == first) return;
  rest.insert(rest.end(), milder.begin(), milder.end());
  if (rest.empty()) return;
  Finding& main = context.findings[first];
  main.evidence.push_back(sentence(
      "Apart from the causes named, {} slow by {} in all.",
      {rest.size() == 1 ? "1 more step is" : std::to_string(rest.size()) + " more steps are",
       timeText(totalCost(rest))}));
  Figure listed = stepsOf(context, rest);
  listed.label = "Other slow steps";
  main.figures.push_back(std::move(listed));
}

}  // namespace tracelane
