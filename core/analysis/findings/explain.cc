#include "core/analysis/findings/explain.h"

#include <algorithm>

#include "core/analysis/findings/finding_context.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {

using Finder = void(FindingContext&);
Finder findStragglers, findRecompilations, findSlowSteps, findPauses, findCostlyParts, findIdleGaps,
    findSynchronisations, findPeakMemory, findMissingMarkers;

namespace {

// The earlier one explains time that two of them would report.
constexpr std::array kFinders = {findStragglers,       findRecompilations, findSlowSteps,
                                 findPauses,           findCostlyParts,    findIdleGaps,
                                 findSynchronisations, findPeakMemory,     findMissingMarkers};

std::string describeSteps(const TypicalStep& typical) {
  const auto& parts = typical.split.parts;
  const auto largest = std::max_element(parts.begin(), parts.end());
  const bool lone = typical.steps.size() == 1;
  return sentence(lone ? "The only {}step takes {}, of which {} is {}."
                       : "The typical {}step takes {}, of which {} is {}.",
                  {typical.example->inferred ? "inferred " : "", timeText(typical.duration),
                   percentText(toMillis(*largest), toMillis(typical.duration)),
                   part::kPhrases[largest - parts.begin()]});
}

std::string describeBusyTime(FindingContext& context) {
  double busyMs = 0;
  double allMs = 0;
  const bool hasDevice = context.hostSet.hasStreams();
  for (const HostId host : context.hostSet.hosts()) {
    const TimeSplit& whole = context.model.measurements(host).whole;
    busyMs += toMillis(hasDevice ? whole.deviceBusy : whole.anyBusy);
    allMs += toMillis(context.trace.hosts[host].duration);
  }
  if (allMs == 0) return "The profile covers no time.";
  return sentence("The profile has no steps. {} for {} of its {}.",
                  {hasDevice ? "A device is busy" : "A thread is busy", percentText(busyMs, allMs),
                   timeText(context.trace.duration())});
}

// Where to start once nothing is wrong but the compute itself.
std::string describeTopOp(HostSet& hostSet) {
  const OpTable& ops = hostSet.ops();
  const bool onDevice = ops.hasDeviceOps();
  for (const OpRow& op : ops.frameworkOps) {
    if (op.onDevice != onDevice || op.type == kDatasetOpType) continue;
    return sentence(
        " The largest op is {}, with {} of op time.",
        {quotedName(op.name), percentText(toMillis(op.self), toMillis(ops.selfTime(onDevice)))});
  }
  return {};
}

}  // namespace

Explanation explain(HostSet& allHosts) {
  FindingContext context(allHosts);
  for (Finder* const find : kFinders) find(context);

  Explanation explanation;
  const std::vector<Finding>& all = context.findings;
  std::vector<double> savings;
  for (const Finding& finding : all) {
    explanation.healthy &= finding.weight != Finding::Weight::kProblem;
    savings.push_back(-toMillis(finding.cost.value_or(-1)));
  }
  for (const uint32_t at : ascendingIndexes(savings)) {
    if (explanation.healthy && all[at].weight == Finding::Weight::kDetail) continue;
    explanation.findings.push_back(std::move(context.findings[at]));
  }

  if (context.typical.steps.empty()) {
    explanation.summary = describeBusyTime(context);
    if (explanation.healthy) explanation.summary += " Nothing else stands out.";
    return explanation;
  }
  explanation.typicalStep = context.typical.split;
  explanation.summary = describeSteps(context.typical);
  if (explanation.healthy) {
    explanation.summary = sentence("This profile looks healthy. {}{}",
                                   {explanation.summary, describeTopOp(allHosts)});
  }
  return explanation;
}

}  // namespace tracelane
