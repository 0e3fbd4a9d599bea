#include "core/analysis/findings/explain.h"

#include <algorithm>
#include <array>

#include "core/analysis/findings/device_sample.h"
#include "core/analysis/findings/memory_owners.h"

namespace tracelane {

using Finder = void(FindingContext&);
Finder findRecompilations, findStragglers, findCostlyParts, findHostLimits, findCpuOverhead,
    findTrends, findSlowSteps, findPauses, findIdleGaps, findGraphBreaks, findMemoryFailures,
    findMemoryGrowth, findMemoryOwners, findPeakMemory, findGapsInCoverage, findDeviceTrouble;

namespace {

// The earlier one explains time that two of them would report.
constexpr std::array kFinders = {
    findRecompilations, findStragglers,  findCostlyParts,    findCpuOverhead,
    findHostLimits,     findTrends,      findSlowSteps,      findPauses,
    findIdleGaps,       findGraphBreaks, findMemoryFailures, findMemoryGrowth,
    findMemoryOwners,   findPeakMemory,  findGapsInCoverage, findDeviceTrouble};
// For snapshots and programs, which say nothing of where time goes.
constexpr std::array kUntimedFinders = {findMemoryFailures, findMemoryOwners};

// Parts that each stay under their threshold can still leave too little for "healthy".
constexpr double kLeastHealthyCompute = 0.7;
constexpr size_t kKindsInSummary = 4;

std::string describeLargestPart(const TimeSplit& split) {
  auto largest = part::kInput;
  for (uint8_t i = 0; i < part::kCount; ++i) {
    if (split.part(part::Part{i}) > split.part(largest)) largest = part::Part{i};
  }
  const bool awaitsCopies =
      largest == part::kIdle && 2 * split.reasons[reason::kCopyWait] > split.part(largest);
  const Picos time = awaitsCopies ? split.reasons[reason::kCopyWait] : split.part(largest);
  return sentence("{} is {}", {percentText(toMillis(time), toMillis(split.duration())),
                               awaitsCopies ? "waiting for copies" : part::kPhrases[largest]});
}

std::string describeSteps(const std::vector<KindSummary>& kinds) {
  const KindSummary& main = kinds[0];
  std::string text =
      sentence("The {} {}{} takes {}",
               {main.count > 1 ? "typical" : "only", main.example->inferred ? "inferred " : "",
                kinds.size() > 1 || main.example->size.requests ? kindPhrase(main.name) : "step",
                timeText(main.duration)});
  text += main.isAccounted ? sentence(", of which {}.", {describeLargestPart(main.split)}) : ".";
  if (kinds.size() == 1) return text;
  text += sentence(" There are {} kinds of step:", {std::to_string(kinds.size())});
  for (size_t i = 0; i < std::min(kinds.size(), kKindsInSummary); ++i) {
    text += sentence("{} {} {} ({})",
                     {i > 0 ? "," : "", std::to_string(kinds[i].count),
                      kindPhrase(kinds[i].name, kinds[i].count > 1), timeText(kinds[i].duration)});
  }
  return text + (kinds.size() > kKindsInSummary ? ", and rarer ones." : ".");
}

std::string describeBusyTime(FindingContext& context) {
  SplitMean mean;
  for (const HostId host : context.ranks) mean.add(context.model.account(host).whole);
  const TimeSplit whole = mean.over(mean.duration());
  if (whole.duration() == 0) return "The profile covers no time.";
  const bool hasDevice = context.hostSet.hasStreams();
  const Picos busy = hasDevice ? whole.deviceBusy() : whole.duration() - whole.part(part::kIdle);
  return sentence(
      "The profile has no steps. {} for {} of its {}.",
      {hasDevice ? "A device is busy" : "A thread is busy",
       percentText(toMillis(busy), toMillis(whole.duration())), timeText(whole.duration())});
}

// Where to start once nothing is wrong but the compute itself.
std::string describeTopOp(HostSet& hostSet) {
  const OpTable& ops = hostSet.ops();
  const bool onDevice = ops.hasDeviceOps();
  for (const OpRow& op : ops.frameworkOps) {
    if (op.onDevice != onDevice || op.type == kDatasetOpType) continue;
    return sentence(" The largest op is {}, with {} of op time.",
                    {quotedName(op.name), percentText(op.self, ops.selfTime(onDevice))});
  }
  return {};
}

// Why the profile cannot be called healthy though nothing was found. Empty where it can.
std::string doubtOf(FindingContext& context) {
  if (context.subjects.empty() ||
      (context.kinds.empty() && context.find("lost-kernels") != nullptr)) {
    return " Too many kernels are missing for a verdict.";
  }
  if (context.kinds.empty() && !context.hostSet.hasStreams()) return {};
  const Subject& main = context.subjects[0];
  if (toMillis(main.split.part(part::kCompute)) >=
      kLeastHealthyCompute * toMillis(main.split.duration()))
    return {};
  return " The rest is spread over several parts, none of which is large alone.";
}

Explanation explainUntimed(HostSet& allHosts, const MemoryMap* fullest) {
  FindingContext context(allHosts);
  for (Finder* const find : kUntimedFinders) find(context);
  Explanation explanation{.findings = {context.findings.begin(), context.findings.end()}};
  for (const Finding& finding : context.findings)
    explanation.healthy &= finding.weight > Finding::Weight::kProblem;
  const size_t programCount = allHosts.model().programs().distinct().size();
  explanation.summary = allHosts.threadsHave(trait::kMemory) || programCount == 0
                            ? "This is a memory snapshot, so it says nothing of where time goes."
                            : sentence("This is {} with no run, so nothing was timed.",
                                       {countText(programCount, "compiled program")});
  if (fullest == nullptr) return explanation;
  const std::string roles = describeRoles(*fullest, fullest->peak);
  explanation.summary += sentence(
      " The peak is {}{}{}.",
      {bytesText(static_cast<double>(fullest->peakBytes())), roles.empty() ? "" : ": ", roles});
  return explanation;
}

}  // namespace

Explanation explain(HostSet& allHosts) {
  // All that may pause comes first.
  const MemoryMap* fullest = fullestOwnedMap(allHosts);
  for (const HostId host : allHosts.hosts()) allHosts.model().account(host);
  if (const auto host = DeviceSample::hostOf(allHosts)) allHosts.model().owners(*host);
  if (!allHosts.hasTimeline()) return explainUntimed(allHosts, fullest);
  FindingContext context(allHosts);
  for (Finder* const find : kFinders) find(context);

  Explanation explanation{.kinds = context.kinds,
                          .devices = summariseDevices(
                              allHosts, context.kinds.empty() ? nullptr : context.kinds.data())};
  for (const Finding& finding : context.findings)
    explanation.healthy &= finding.weight > Finding::Weight::kProblem;
  const std::string doubt = explanation.healthy ? doubtOf(context) : "";
  for (Finding& finding : context.findings) {
    if (!explanation.healthy || finding.weight != Finding::Weight::kDetail)
      explanation.findings.push_back(std::move(finding));
  }
  sortBy(explanation.findings, [](const Finding& finding) {
    return std::pair(
        finding.weight == Finding::Weight::kFailure ? -kForever - 1 : -finding.cost.value_or(-1),
        finding.weight);
  });
  explanation.healthy &= doubt.empty();

  explanation.summary =
      (context.kinds.empty() ? describeBusyTime(context) : describeSteps(context.kinds)) + doubt;
  if (!explanation.healthy) return explanation;
  if (context.kinds.empty()) {
    explanation.summary += " Nothing else stands out.";
  } else {
    explanation.summary = sentence("This profile looks healthy. {}{}",
                                   {explanation.summary, describeTopOp(allHosts)});
  }
  return explanation;
}

}  // namespace tracelane
