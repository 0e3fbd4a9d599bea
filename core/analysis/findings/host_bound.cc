// Time in which a device has nothing to do, by what its host was doing.

#include <algorithm>

#include "core/analysis/findings/costly_parts.h"
#include "core/analysis/findings/finding_query.h"

namespace tracelane {
namespace {

using namespace reason;

constexpr double kCostlyShare = 0.15;
// For time that one call holds, and so one change would win.
constexpr double kCostlyCallShare = 0.1;
// A wait costs nothing until the device runs dry because of it.
constexpr double kCostlySyncShare = 0.05;

Picos outsideOps(const TimeSplit& split) {
  return split.reasons[kBetweenOps] + split.reasons[kSleep] + split.reasons[kUnrecorded];
}
Picos awaitingLaunches(const TimeSplit& split) {
  return split.reasons[kLaunch] + split.reasons[kSync] + outsideOps(split);
}
constexpr std::string_view kAwaitingLaunchesSql =
    "launch_ms + sync_ms + between_ops_ms + sleep_ms + unrecorded_ms";

// The calls with the longest single occurrences, as evidence.
void listLongCalls(FindingContext& context, Finding& finding, const TimeByLabel& times,
                   const Cause& first) {
  constexpr size_t kMostListed = 3;
  std::vector<const LabelTime*> calls;
  for (const LabelTime& entry : times.labels()) {
    if (&entry != first.entry && entry.activity == Activity::kLaunch &&
        20 * entry.longestTime > first.entry->longestTime)
      calls.push_back(&entry);
  }
  sortBy(calls, [](const LabelTime* entry) { return -entry->longestTime; });
  calls.resize(std::min(calls.size(), kMostListed));
  for (const LabelTime* call : calls) {
    finding.evidence.push_back(
        sentence("One call of {} takes {}.",
                 {quotedName(context.trace.name(call->longest)), timeText(call->longestTime)}));
    finding.events.push_back(call->longest.id);
  }
}

Cause longestCall(FindingContext& context, const Subject& subject, bool copies) {
  const LabelTime* longest = nullptr;
  for (const LabelTime& entry : context.timeByLabel(subject).labels()) {
    const Role& role = context.roles[entry.longest];
    if (entry.onDevice || !role.has(trait::kCorrelated) || role.has(trait::kCopyCall) != copies ||
        (!copies && entry.activity != Activity::kLaunch))
      continue;
    if (longest == nullptr || entry.longestTime > longest->longestTime) longest = &entry;
  }
  return {longest};
}

void findBlockingCopy(FindingContext& context) {
  const CostlyPart idle =
      weighPart(context, kCostlyCallShare, "blocking_copy_ms",
                [](const TimeSplit& split) { return split.reasons[kBlockingCopy]; });
  if (!idle) return;
  Finding& finding = reportPart(context, "blocking-copy", idle, "Idle",
                                "with the device idle while the host is blocked in a copy");
  const Cause cause = longestCall(context, *idle.subject, true);
  finishWith(context, finding, cause);
  if (cause)
    finding.evidence.push_back(
        sentence("Its longest call takes {}.", {timeText(cause.entry->longest.duration)}));
  finding.advice =
      "A copy to or from pageable memory holds its thread until it is done. Use pinned memory "
      "without blocking, and read the result later or less often.";
}

void findLongCalls(FindingContext& context) {
  const CostlyPart idle =
      weighPart(context, kCostlyCallShare, "runtime_call_ms",
                [](const TimeSplit& split) { return split.reasons[kRuntimeCall]; });
  if (!idle) return;
  Finding& finding =
      reportPart(context, "blocking-call", idle, "Idle",
                 "with the device idle while the host is in long calls of its runtime");
  const Cause cause = longestCall(context, *idle.subject, false);
  finishWith(context, finding, cause);
  if (!cause) return;
  finding.evidence.push_back(
      sentence("Its longest call takes {}.", {timeText(cause.entry->longest.duration)}));
  listLongCalls(context, finding, context.timeByLabel(*idle.subject), cause);
  if (idle.subject->count == 1 && cause.entry->longest.duration > kPicosPerSecond / 2) {
    finding.advice =
        "Calls this long are usually the runtime starting up and loading its libraries. Record "
        "after a few steps of warm-up.";
  } else if (means(context.trace.name(cause.entry->longest), Meaning::kAllocationCall)) {
    finding.advice =
        "Memory goes back to the driver and is asked for again. Do not empty the allocator's cache "
        "in the loop, and keep the sizes of tensors steady.";
  }
}

void findHostOps(FindingContext& context) {
  const CostlyPart idle = weighPart(context, kCostlyShare, "host_op_ms",
                                    [](const TimeSplit& split) { return split.reasons[kHostOp]; });
  if (!idle) return;
  Finding& finding = reportPart(context, "host-op", idle, "Idle",
                                "with the device idle while an op runs on the host");
  const LabelTime* most = nullptr;
  for (const LabelTime& entry : context.timeByLabel(*idle.subject).labels()) {
    if (entry.activity == Activity::kOp && entry.foreground &&
        (most == nullptr || entry.self > most->self))
      most = &entry;
  }
  finishWith(context, finding, {most});
  finding.advice = "Run that op on the device, or ahead of the step in the input pipeline.";
}

// The annotation or frame that holds most of the idle time as its own.
Cause idleHolder(FindingContext& context, const Subject& subject) {
  const Picos idle = outsideOps(subject.split);
  const LabelTime* holder = nullptr;
  for (const LabelTime& entry : context.timeByLabel(subject).labels()) {
    // Without a device, code counts as compute.
    const bool isCode = entry.activity == Activity::kWait ||
                        (entry.activity == Activity::kHostOther && context.hostSet.hasStreams());
    if (isCode && entry.foreground && entry.self >= idle / 2 &&
        (holder == nullptr || entry.self > holder->self))
      holder = &entry;
  }
  return {holder};
}

Cause longestWait(FindingContext& context, const Subject& subject) {
  return largestLabel(context.timeByLabel(subject), [](const LabelTime& entry) {
    return !entry.onDevice && entry.activity == Activity::kSync;
  });
}

size_t syncCountOf(const TimeSplit& split) {
  return static_cast<size_t>(std::max(1.0, std::round(split.syncCount)));
}

void reportSynchronisation(FindingContext& context, const CostlyPart& idle) {
  const Subject& subject = *idle.subject;
  const Cause wait = longestWait(context, subject);
  Finding& finding = context.add("synchronisation", subject);
  finding.cost = idle.cost;
  finding.summary =
      sentence("The host waits for the device {}{}{}, and the device then sits idle for {}.",
               {timesText(syncCountOf(subject.split)), subject.kind != nullptr ? " a step" : "",
                wait ? ", longest in " + wait.name(context) : "",
                subject.describe(subject.split.idleAfterSync)});
  finding.figures = {
      Figure::count("Waits", syncCountOf(subject.split), "max(1, round(syncs))"),
      Figure::time(
          "Host waiting", wait ? wait.entry->total : 0,
          wait ? labelTimeSql(context.trace, *wait.entry, subject.host, subject.range) : "0"),
      Figure::time("Device idle after them", subject.split.idleAfterSync, "after_sync_ms")};
  finding.from = rowOf(subject);
  finding.advice = adviceFor(Activity::kSync);
  wait.showIn(context, finding);
}

void reportIdle(FindingContext& context, const CostlyPart& idle) {
  const Subject& subject = *idle.subject;
  const bool hasDevice = context.hostSet.hasStreams();
  const bool seesHost =
      context.hostSet.threadsHave(trait::kAnyOp | trait::kAnnotation | trait::kPythonFrame) ||
      !hasDevice;
  const char* phrase = !hasDevice ? "idle"
                       : seesHost ? "with the device idle while the host is outside any op"
                                  : "with the device idle";
  Finding& finding = reportPart(context, "idle", idle, "Idle", phrase);
  const Cause holder = idleHolder(context, subject);
  finishWith(context, finding, holder);
  if (holder) {
    finding.advice = holder.advice(context.trace);
  } else if (!seesHost) {
    finding.advice = "Record the host's ops too, to see what the device waits for.";
  } else if (context.hostSet.threadsHave(trait::kPythonFrame) && hasDevice) {
    finding.advice =
        "The time is spread over Python, which recording its stacks slows severalfold. Record "
        "without them; if it stays, compile the step or capture it as a graph.";
  } else {
    finding.advice = kUnnamedTimeAdvice;
  }
}

void reportLaunches(FindingContext& context, const CostlyPart& idle) {
  Finding& finding =
      reportPart(context, "launch-bound", idle, "Idle",
                 "with the device idle while the host prepares and launches its work");
  finding.summary += '.';
  const TimeByLabel& times = context.timeByLabel(*idle.subject);
  const auto isGraph = [&](const LabelTime& entry) {
    return !entry.onDevice && means(context.trace.name(entry.longest), Meaning::kGraphLaunchCall);
  };
  finding.advice = largestLabel(times, isGraph) ? "Part of the step is a graph already. Capture or "
                                                  "compile the rest too, or raise the batch size."
                                                : adviceFor(Activity::kLaunch);
}

void addShares(FindingContext& context, Finding& finding, const Subject& subject) {
  const TimeSplit& split = subject.split;
  const Picos launching = split.reasons[kLaunch];
  if (10 * std::min(launching, outsideOps(split)) > awaitingLaunches(split)) {
    finding.evidence.push_back(
        sentence("The device waits {} for ops and launch calls, and {} for the code between them.",
                 {subject.describe(launching), subject.describe(outsideOps(split))}));
  }
  if (finding.code != "synchronisation" && 4 * split.idleAfterSync > awaitingLaunches(split) &&
      split.syncCount >= 2) {
    finding.evidence.push_back(
        sentence("{} of it follows the {} that the host waits for the device.",
                 {timeText(split.idleAfterSync), timesText(syncCountOf(split))}));
  }
  if (finding.code == "launch-bound" && context.hostSet.threadsHave(trait::kPythonFrame)) {
    finding.evidence.emplace_back("The profile has Python stacks, whose recording slows the host.");
  }
}

// Launches, the code between them and the waits that drain the queue are one cause: the host does
// not keep ahead of its device. The largest of them names the finding.
void findSlowHost(FindingContext& context) {
  const bool hasDevice = context.hostSet.hasStreams();
  // Without steps or a device, idle time may only be threads that have nothing to do.
  if (!hasDevice && context.kinds.empty()) return;
  const CostlyPart idle = weighPart(context, kCostlyShare, kAwaitingLaunchesSql, awaitingLaunches);
  if (!idle) {
    const CostlyPart drained = weighPart(
        context, kCostlySyncShare, "after_sync_ms",
        [](const TimeSplit& split) { return split.syncCount >= 2 ? split.idleAfterSync : 0; });
    if (drained) reportSynchronisation(context, drained);
    return;
  }
  const TimeSplit& split = idle.subject->split;
  // Ranks that wait for a straggler with nothing to show for it are idle too.
  Finding* const straggler = context.find("straggler");
  if (straggler != nullptr && 2 * outsideOps(split) > idle.time &&
      4 * *straggler->cost > idle.cost && !idleHolder(context, *idle.subject)) {
    straggler->evidence.push_back(
        sentence("{} is idle for {} on average.",
                 {idle.subject->phrase, idle.subject->describe(idle.time)}));
    return;
  }

  const bool hasHolder = static_cast<bool>(idleHolder(context, *idle.subject));
  if (Finding* const smallOps = context.find("small-ops"); smallOps != nullptr && !hasHolder) {
    smallOps->evidence.push_back(
        sentence("The code between them takes {} more.", {idle.subject->describe(idle.time)}));
    return;
  }
  const bool isLaunching = 3 * split.reasons[kLaunch] > idle.time ||
                           (!hasHolder && 5 * split.reasons[kLaunch] > idle.time);
  if (isLaunching && split.syncCount >= 2 && 2 * split.idleAfterSync > idle.time) {
    reportSynchronisation(context, idle);
  } else if (isLaunching) {
    reportLaunches(context, idle);
  } else {
    reportIdle(context, idle);
  }
  addShares(context, context.findings.back(), *idle.subject);
}

}  // namespace

void findHostLimits(FindingContext& context) {
  findBlockingCopy(context);
  findLongCalls(context);
  findHostOps(context);
  findSlowHost(context);
}

}  // namespace tracelane
