#include "core/analysis/findings/cause.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

constexpr size_t kGapsShown = 3;
// Of the typical step.
constexpr double kCostlyShare = 0.15;
constexpr double kVisibleShare = 0.03;

struct IdleGap {
  HostId host;
  TimeRange range;
};

std::vector<IdleGap> unexplainedGaps(FindingContext& context) {
  std::vector<IdleGap> gaps;
  for (const HostId host : context.hostSet.hosts()) {
    const Picos offset = context.trace.hosts[host].clock.offset;
    for (const TimeRange gap : context.model.measurements(host).deviceGaps) {
      const TimeRange range{gap.start + offset, gap.end + offset};
      if (toMillis(range.duration()) >= kVisibleShare * toMillis(context.referenceDuration()) &&
          !context.isClaimed(host, range)) {
        gaps.push_back({host, range});
      }
    }
  }
  sortBy(gaps, [](const IdleGap& gap) { return -gap.range.duration(); });
  gaps.resize(std::min(gaps.size(), kGapsShown));
  return gaps;
}

}  // namespace

void findIdleGaps(FindingContext& context) {
  const std::vector<IdleGap> gaps = unexplainedGaps(context);
  if (gaps.empty()) return;
  RunModel& model = context.model;
  const auto [host, longest] = gaps[0];
  const HostSteps& steps = model.steps(host);
  const StepIndex index = steps.around({.start = longest.start + longest.duration() / 2});
  const Step* step = index == kNoStep ? nullptr : &steps.steps[index];

  Finding& finding = context.add("idle-gap", step);
  if (toMillis(longest.duration()) < kCostlyShare * toMillis(context.referenceDuration())) {
    finding.weight = Finding::Weight::kDetail;
  }
  const bool outsideSteps = step == nullptr && !steps.steps.empty();
  finding.host = host;
  finding.range = longest;
  finding.cost = 0;
  for (const IdleGap& gap : gaps) {
    const TimeByLabel timeByLabel(model, gap.host, gap.range);
    const Cause cause = findHostActivity(context.roles, timeByLabel);
    *finding.cost += gap.range.duration();
    finding.figures.push_back(Figure::time(
        cause ? "Gap during " + quotedName(context.trace.name(cause.entry->longest)) : "Gap",
        gap.range.duration()));
    cause.showIn(finding);
    if (&gap != gaps.data()) continue;
    finding.advice = cause.advice();
    finding.summary =
        sentence("The device's longest idle gap is {}{}{}, while {}.",
                 {timeText(longest.duration()), outsideSteps ? " outside the steps" : "",
                  step != nullptr ? " in " + context.nameOf(*step) : context.onHost(host),
                  cause                          ? "the host is in " + cause.name(context.trace)
                  : timeByLabel.labels().empty() ? "the host records nothing"
                                                 : "no one event fills the host's time"});
  }
}

}  // namespace tracelane
