#include "core/analysis/findings/cause.h"
#include "core/analysis/wording.h"
#include "core/base/ordering.h"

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

std::vector<IdleGap> unexplainedGaps(Inquiry& inquiry) {
  std::vector<IdleGap> gaps;
  for (const HostId host : inquiry.selection.hosts()) {
    const Picos offset = inquiry.trace.hosts[host].clock.offset;
    for (const TimeRange gap : inquiry.profile.workload(host).deviceGaps) {
      const TimeRange range{gap.start + offset, gap.end + offset};
      if (toMillis(range.duration()) >= kVisibleShare * toMillis(inquiry.yardstick()) &&
          !inquiry.isClaimed(host, range)) {
        gaps.push_back({host, range});
      }
    }
  }
  sortBy(gaps, [](const IdleGap& gap) { return -gap.range.duration(); });
  gaps.resize(std::min(gaps.size(), kGapsShown));
  return gaps;
}

}  // namespace

void findIdleGaps(Inquiry& inquiry) {
  const std::vector<IdleGap> gaps = unexplainedGaps(inquiry);
  if (gaps.empty()) return;
  Derived& derived = inquiry.profile.derived();
  const auto [host, longest] = gaps[0];
  const HostSteps& steps = derived.steps(host);
  const StepIndex index = steps.around({.start = longest.start + longest.duration() / 2});
  const Step* step = index == kNoStep ? nullptr : &steps.steps[index];

  Finding& finding = inquiry.add("idle-gap", step);
  if (toMillis(longest.duration()) < kCostlyShare * toMillis(inquiry.yardstick())) {
    finding.weight = Finding::Weight::kDetail;
  }
  const bool outsideSteps = step == nullptr && !steps.steps.empty();
  finding.host = host;
  finding.range = longest;
  finding.cost = 0;
  for (const IdleGap& gap : gaps) {
    const Contents contents(derived, gap.host, gap.range);
    const Cause cause = findHostActivity(inquiry.roles, contents);
    *finding.cost += gap.range.duration();
    finding.figures.push_back(Figure::time(
        cause ? "Gap during " + quotedName(inquiry.trace.name(cause.entry->longest)) : "Gap",
        gap.range.duration()));
    cause.showIn(finding);
    if (&gap != gaps.data()) continue;
    finding.advice = cause.advice();
    finding.summary =
        sentence("The device's longest idle gap is {}{}{}, while {}.",
                 {timeText(longest.duration()), outsideSteps ? " outside the steps" : "",
                  step != nullptr ? " in " + inquiry.nameOf(*step) : inquiry.onHost(host),
                  cause                       ? "the host is in " + cause.name(inquiry.trace)
                  : contents.labels().empty() ? "the host records nothing"
                                              : "no one event fills the host's time"});
  }
}

}  // namespace tracelane
