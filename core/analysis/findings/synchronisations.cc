#include "core/analysis/findings/cause.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of the step. A wait costs nothing until the device runs dry because of it.
constexpr double kCostlyShare = 0.05;
constexpr double kVisibleShare = 0.005;

}  // namespace

void findSynchronisations(FindingContext& context) {
  if (!context.hostSet.hasStreams()) return;
  const Step* example = context.typical.example;
  const HostId host = example != nullptr ? example->host : 0;
  const HostMeasurements& measurements = context.model.measurements(host);
  const TimeSplit& split = example != nullptr ? context.typical.split : measurements.whole;
  const double share = toMillis(split.idleAfterSync) / toMillis(context.referenceDuration());
  const Tally* longest = nullptr;
  for (const Tally& tally : measurements.tallies) {
    if (tally.activity != Activity::kSync) continue;
    if (longest == nullptr || tally.total > longest->total) longest = &tally;
  }
  if (longest == nullptr || !(share >= kVisibleShare)) return;

  const Event wait = context.trace.event(longest->longest.id);
  const auto count = static_cast<size_t>(std::max<int64_t>(1, split.syncCount));
  Finding& finding = context.add("synchronisation");
  finding.weight = share >= kCostlyShare ? Finding::Weight::kProblem : Finding::Weight::kDetail;
  finding.summary = sentence(
      "The host waits for the device {}{}, longest in {}, and the device then sits idle for {}{}.",
      {timesText(count), example != nullptr ? " a step" : "", quotedName(context.trace.name(wait)),
       timeText(split.idleAfterSync), count > 1 ? " in all" : ""});
  finding.cost =
      split.idleAfterSync * static_cast<Picos>(std::max<size_t>(1, context.typical.steps.size()));
  finding.figures = {Figure::count("Waits", count), Figure::time("Host waiting", split.inSync),
                     Figure::time("Device idle after them", split.idleAfterSync)};
  finding.advice = adviceFor(Activity::kSync);
  finding.host = host;
  finding.range = {wait.start, wait.end()};
  finding.events = {wait.id};
}

}  // namespace tracelane
