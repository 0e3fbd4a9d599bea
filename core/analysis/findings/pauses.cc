// Time between the steps, which no step's duration shows.

#include "core/analysis/findings/cause.h"
#include "core/analysis/findings/finding_query.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of the typical step: for a pause after every step, and for a lone one.
constexpr double kUsualShare = 0.1;
constexpr double kCostlyShare = 0.25;
// How far a lone pause must stand out from the others.
constexpr double kSpreads = 4;

struct Pause {
  const Step* after;
  TimeRange range;
};

void report(FindingContext& context, const Pause& pause, Picos cost, std::string_view lead,
            bool isUsual) {
  const TimeByLabel times(context.model, pause.after->host, pause.range);
  const Cause cause = findHostActivity(context.roles, times);
  // A server that does nothing between two iterations has no requests.
  if (!isUsual && pause.after->size.requests &&
      (!cause || cause.entry->activity == Activity::kWait))
    return;
  const std::string summary =
      sentence("{}, {}.", {lead, cause ? "while the host is in " + cause.name(context)
                                       : "with no one event to account for it"});
  const bool loads = isUsual && cause && cause.entry->activity == Activity::kInput;
  if (Finding* input = context.find("input-bound"); input != nullptr && loads) {
    input->evidence.push_back(summary);
    *input->cost += cost;
    return;
  }
  Finding& finding = context.add(loads ? "input-bound" : "pause", pause.after);
  if (isUsual) finding.step.clear();
  finding.range = pause.range;
  finding.cost = cost;
  finding.summary = summary;
  finding.figures = {Figure::time("Pause", pause.range.duration(), "period_ms - duration_ms"),
                     typicalStepFigure(context)};
  finding.from = rowOf(*pause.after);
  finding.advice = cause ? cause.advice(context.trace) : std::string(kUnnamedTimeAdvice);
  cause.showIn(context, finding);
}

std::vector<Pause> pausesOf(FindingContext& context, HostId host) {
  const std::vector<Step>& steps = context.model.steps(host).steps;
  std::vector<Pause> pauses;
  for (size_t i = 1; i < steps.size(); ++i) {
    const Picos start = steps[i - 1].window.end;
    const TimeRange range{start, std::max(start, steps[i].window.start)};
    if (steps[i - 1].hasNext && !context.isClaimed(host, range))
      pauses.push_back({&steps[i - 1], range});
  }
  return pauses;
}

}  // namespace

void findPauses(FindingContext& context) {
  if (context.kinds.empty()) return;
  // A pause of one host holds up the others, so the host of the typical step stands for all.
  std::vector<Pause> pauses = pausesOf(context, context.kinds[0].example->host);
  if (pauses.empty()) return;
  sortBy(pauses, [](const Pause& pause) { return pause.range.duration(); });
  std::vector<double> lengthsMs;
  for (const Pause& pause : pauses) lengthsMs.push_back(toMillis(pause.range.duration()));
  PicoSum stepTime = 0;
  for (const KindSummary& kind : context.kinds) stepTime += kind.total;
  const double meanStepMs =
      toMillis(stepTime) / static_cast<double>(context.hostSet.sharedSteps().size());
  const double costlyMs = kCostlyShare * toMillis(context.referenceDuration());

  const Pause& usual = pauses[(pauses.size() - 1) / 2];
  const Picos usualTime = usual.range.duration();
  if (usualTime > 0 && toMillis(usualTime) >= kUsualShare * meanStepMs) {
    report(context, usual, costOf(usualTime, std::ssize(pauses)),
           sentence("Between one step and the next, {} usually passes", {timeText(usualTime)}),
           true);
    for (const Pause& pause : pauses) context.claim(pause.after->host, pause.range);
  }

  const Picos unusual =
      usualTime + fromMillis(std::max(costlyMs, kSpreads * robustSpread(lengthsMs)));
  Picos cost = 0;
  size_t count = 0;
  for (const Pause& pause : pauses) {
    if (pause.range.duration() <= unusual) continue;
    context.claim(pause.after->host, pause.range);
    cost += pause.range.duration() - usualTime;
    ++count;
  }
  if (count == 0) return;
  const Pause& longest = pauses.back();
  report(context, longest, cost,
         sentence("After {}, {} passes before the next step{}",
                  {context.nameOf(*longest.after), timeText(longest.range.duration()),
                   count > 1 ? sentence(" (the longest of {} such pauses)", {std::to_string(count)})
                             : ""}),
         false);
}

}  // namespace tracelane
