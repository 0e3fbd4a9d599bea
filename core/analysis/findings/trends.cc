// Steps that get slower and stay so.

#include "core/analysis/findings/call_site.h"
#include "core/analysis/findings/cause.h"
#include "core/analysis/findings/finding_query.h"
#include "core/analysis/summaries/trend.h"

namespace tracelane {
namespace {

constexpr size_t kOrdinarySteps = 5;
// Of the step at the start.
constexpr double kLeastRise = 0.15;

using Steps = std::vector<const MeasuredStep*>;

// The step among [from, to) whose duration is nearest to the trend's.
const Step& mostUsual(const Steps& steps, const Trend& trend, size_t from, size_t to) {
  size_t best = from;
  const auto misfit = [&](size_t i) {
    return std::fabs(static_cast<double>(steps[i]->duration()) - trend.at(i));
  };
  for (size_t i = from; i < to; ++i) {
    if (misfit(i) < misfit(best)) best = i;
  }
  return *steps[best]->step;
}

// The same step on the host that waited least, which is the one that got slower.
const MeasuredStep& busiest(const SharedStep& shared) {
  const MeasuredStep* most = shared.ofHosts.data();
  const auto own = [](const MeasuredStep& ref) {
    return ref.duration() - ref.split->part(part::kCommunication);
  };
  for (const MeasuredStep& ref : shared.ofHosts) {
    if (own(ref) > own(*most)) most = &ref;
  }
  return *most;
}

// `measured` has all hosts' records of the steps.
void report(FindingContext& context, const Steps& steps, const std::vector<const Step*>& measured,
            const Trend& trend) {
  const bool jumps = trend.shape == Trend::Shape::kJump;
  const size_t lateFrom =
      jumps ? trend.jumpAt : steps.size() - std::min(kOrdinarySteps, steps.size() / 3);
  const Step& late = mostUsual(steps, trend, lateFrom, steps.size());
  std::vector<const TimeByLabel*> early;
  const size_t earlyCount = std::min(kOrdinarySteps, jumps ? trend.jumpAt : steps.size() / 3);
  for (size_t i = 0; i < earlyCount; ++i) early.push_back(&context.timeByLabel(*steps[i]->step));
  const Cause cause = findCause(
      context.roles, context.timeByLabel(late), early,
      std::max<Picos>(1, late.window.duration() - std::llround(trend.at(earlyCount / 2))));

  const Step& from = *steps[jumps ? trend.jumpAt : 0]->step;
  const Picos before = std::llround(trend.at(0));
  const Picos after = std::llround(trend.last);
  Finding& finding = context.add(jumps ? "slowdown" : "drift", &from);
  finding.range->end = steps.back()->step->window.end;
  finding.summary =
      jumps ? sentence("Starting with {}, steps take {} instead of {}",
                       {context.nameOf(from), timeText(after), timeText(before)})
            : sentence("Steps grow steadily from {} to {}", {timeText(before), timeText(after)});
  if (cause) {
    finding.summary += sentence(
        ": {} {}",
        {cause.name(context),
         cause.usual == 0 ? sentence("is new, and takes {}", {timeText(cause.entry->total)})
                          : sentence("goes from {} to {}",
                                     {timeText(cause.usual), timeText(cause.entry->total)})});
  }
  finding.summary += '.';
  finding.cost = jumps ? costOf(after - before, static_cast<Picos>(steps.size() - trend.jumpAt))
                       : costOf((after - before) / 2, std::ssize(steps));
  finding.figures = {Figure::time("Step before", before, trendSql(trend, 0)),
                     Figure::time("Step after", after, trendSql(trend, steps.size() - 1))};
  finding.from = seriesOf(context, measured);
  finding.advice = cause.advice(context.trace);
  if (std::string shapes = describeNewShapes(context.model, late, *steps[0]->step); !shapes.empty())
    finding.evidence.push_back(std::move(shapes));
  cause.showIn(context, finding);
}

}  // namespace

void findTrends(FindingContext& context) {
  for (const KindSummary& kind : context.kinds) {
    // A server's iterations follow its load, and the length of its requests.
    if (kind.example->size.requests) continue;
    Steps steps;
    std::vector<const Step*> measured;
    std::vector<double> durations;
    for (const SharedStep* shared : kind.steps) {
      const MeasuredStep& ref = busiest(*shared);
      if (ref.lostKernels || context.isClaimed(ref.step->host, ref.step->window)) continue;
      steps.push_back(&ref);
      for (const MeasuredStep& ofHost : shared->ofHosts) measured.push_back(ofHost.step);
      durations.push_back(static_cast<double>(shared->slowest().duration()));
    }
    const Trend trend = fitTrend(durations);
    if (trend.last <= (1 + kLeastRise) * trend.first) continue;
    // What slows one kind slows the others, so the costliest stands for all.
    report(context, steps, measured, trend);
    return;
  }
}

}  // namespace tracelane
