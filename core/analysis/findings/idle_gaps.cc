#include <algorithm>

#include "core/analysis/findings/cause.h"
#include "core/analysis/findings/finding_query.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

constexpr size_t kGapsShown = 3;
// Of the typical step or, without steps, of the profile.
constexpr double kCostlyShare = 0.15;

struct IdleGap {
  HostId host;
  TimeRange range;
  DeviceIndex device;
  // Among its device's gaps.
  size_t place;
};

Figure figureOf(FindingContext& context, const IdleGap& gap) {
  return Figure::time(
      "Gap", gap.range.duration(),
      sentence(
          "(SELECT duration_ms FROM idle_gaps WHERE {} AND device = {} AND place = {})",
          {isOnHost(context.trace, gap.host),
           sqlText(deviceName(context.roles, gap.host, gap.device)), std::to_string(gap.place)}));
}

std::vector<IdleGap> unexplainedGaps(FindingContext& context) {
  std::vector<IdleGap> gaps;
  for (const HostId host : context.ranks) {
    const Picos offset = context.trace.hosts[host].clock.offset;
    const HostAccount& account = context.model.account(host);
    for (const DeviceIndex device : account.working) {
      const std::vector<TimeRange>& longest = account.devices[device].gaps;
      for (size_t place = 0; place < longest.size(); ++place) {
        const TimeRange range{longest[place].start + offset, longest[place].end + offset};
        const bool isKnown = std::any_of(gaps.begin(), gaps.end(), [&](const IdleGap& other) {
          return other.range.meets(range.start, range.end);
        });
        if (toMillis(range.duration()) >= kCostlyShare * toMillis(context.referenceDuration()) &&
            !isKnown && !context.isClaimed(host, range))
          gaps.push_back({host, range, device, place});
      }
    }
  }
  sortBy(gaps, [](const IdleGap& gap) { return -gap.range.duration(); });
  gaps.resize(std::min(gaps.size(), kGapsShown));
  return gaps;
}

}  // namespace

// With steps, a gap is part of a step or of a pause, and their findings have told it.
void findIdleGaps(FindingContext& context) {
  if (!context.kinds.empty() || context.find("blocking-call") != nullptr ||
      context.find("blocking-copy") != nullptr)
    return;
  const std::vector<IdleGap> gaps = unexplainedGaps(context);
  if (gaps.empty()) return;
  const HostId host = gaps[0].host;
  const TimeRange longest = gaps[0].range;
  const TimeByLabel times(context.model, host, longest);
  const Cause cause = findHostActivity(context.roles, times);
  const std::string summary =
      sentence("The device's longest idle gap is {}{}, while {}.",
               {timeText(longest.duration()), context.onHost(host),
                cause                    ? "the host is in " + cause.name(context)
                : times.labels().empty() ? "the host records nothing"
                                         : "no one event fills the host's time"});
  Picos cost = 0;
  for (const IdleGap& gap : gaps) cost += gap.range.duration();

  // The gaps are idle time that an earlier finding has summed. It stands unless they are most of
  // it.
  for (const char* code :
       {"compilation", "input-bound", "host-op", "launch-bound", "synchronisation"}) {
    if (Finding* earlier = context.find(code); earlier != nullptr && 2 * *earlier->cost > cost) {
      earlier->evidence.push_back(summary);
      return;
    }
  }
  Finding* const idle = context.find("idle");
  if (idle != nullptr && *idle->cost > 2 * cost) {
    idle->evidence.push_back(summary);
    return;
  }
  Finding& finding = idle != nullptr ? *idle : context.add("idle-gap");
  finding = {.code = "idle-gap",
             .summary = summary,
             .cost = std::max(cost, finding.cost.value_or(0)),
             .advice = cause ? cause.advice(context.trace) : std::string(kUnnamedTimeAdvice),
             .host = host,
             .range = longest};
  for (const IdleGap& gap : gaps) finding.figures.push_back(figureOf(context, gap));
  cause.showIn(context, finding);
}

}  // namespace tracelane
