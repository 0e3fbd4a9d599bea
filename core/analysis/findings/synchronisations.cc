#include "core/analysis/findings/cause.h"
#include "core/analysis/wording.h"

namespace tracelane {
namespace {

// Of the step. A wait costs nothing until the device runs dry because of it.
constexpr double kCostlyShare = 0.05;
constexpr double kVisibleShare = 0.005;

}  // namespace

void findSynchronisations(Inquiry& inquiry) {
  if (!inquiry.selection.hasStreams()) return;
  const Step* example = inquiry.typical.example;
  const HostId host = example != nullptr ? example->host : 0;
  const Workload& workload = inquiry.profile.workload(host);
  const TimeSplit& split = example != nullptr ? inquiry.typical.split : workload.whole;
  const double share = toMillis(split.idleAfterSync) / toMillis(inquiry.yardstick());
  const Tally* longest = nullptr;
  for (const Tally& tally : workload.tallies) {
    if (tally.activity != Activity::kSync) continue;
    if (longest == nullptr || tally.total > longest->total) longest = &tally;
  }
  if (longest == nullptr || !(share >= kVisibleShare)) return;

  const Event wait = inquiry.trace.event(longest->longest.id);
  const auto count = static_cast<size_t>(std::max<int64_t>(1, split.syncCount));
  Finding& finding = inquiry.add("synchronisation");
  finding.weight = share >= kCostlyShare ? Finding::Weight::kProblem : Finding::Weight::kDetail;
  finding.summary = sentence(
      "The host waits for the device {}{}, longest in {}, and the device then sits idle for {}{}.",
      {timesText(count), example != nullptr ? " a step" : "", quotedName(inquiry.trace.name(wait)),
       timeText(split.idleAfterSync), count > 1 ? " in all" : ""});
  finding.cost =
      split.idleAfterSync * static_cast<Picos>(std::max<size_t>(1, inquiry.typical.steps.size()));
  finding.figures = {Figure::count("Waits", count), Figure::time("Host waiting", split.inSync),
                     Figure::time("Device idle after them", split.idleAfterSync)};
  finding.advice = adviceFor(Activity::kSync);
  finding.host = host;
  finding.range = {wait.start, wait.end()};
  finding.events = {wait.id};
}

}  // namespace tracelane
