#include "core/analysis/findings/costly_parts.h"

#include <algorithm>

#include "core/analysis/findings/finding_query.h"

namespace tracelane {
namespace {

constexpr double kCostlyShare = 0.1;

void findInput(FindingContext& context) {
  const CostlyPart input = weighPart(context, kCostlyShare, "input_ms", [](const TimeSplit& split) {
    return split.part(part::kInput);
  });
  if (!input) return;
  const Picos loading = input.subject->split.reasons[reason::kLoader];
  const Picos copying = input.time - loading;
  const bool loads = loading >= copying;
  Finding& finding =
      reportPart(context, "input-bound", input, "Input",
                 loads ? "waiting for the input pipeline" : "waiting for copies to the device");
  finding.advice = adviceFor(loads ? Activity::kInput : Activity::kCopyIn);
  if (10 * std::min(loading, copying) > input.time) {
    finding.evidence.push_back(sentence("Of that, {} is the loader and {} the copy.",
                                        {timeText(loading), timeText(copying)}));
  }
  const TimeByLabel& times = context.timeByLabel(*input.subject);
  Cause cause = largestLabel(times, [&](const LabelTime& entry) {
    return loads ? entry.activity == Activity::kInput
                 : entry.activity == Activity::kCopyIn || entry.activity == Activity::kHostCopyIn;
  });
  if (cause && loads) cause.inner = innerOf(times, *cause.entry);
  finishWith(context, finding, cause);
}

// What even the rank that waits least spends. The rest is waiting for other ranks.
Picos unavoidableCommunication(FindingContext& context, const Subject& subject) {
  std::vector<double> least;
  for (const SharedStep* step : subject.kind->middle) {
    Picos time = kForever;
    for (const MeasuredStep& ref : step->ofHosts) {
      const HostAccount& account = context.model.account(ref.step->host);
      for (const DeviceIndex device : account.working)
        time = std::min(time, account.devices[device].steps[ref.index].part(part::kCommunication));
    }
    least.push_back(static_cast<double>(time));
  }
  return std::min(subject.split.part(part::kCommunication), Picos{std::llround(median(least))});
}

void findCommunication(FindingContext& context) {
  const CostlyPart exposed =
      weighPart(context, kCostlyShare, "communication_ms",
                [](const TimeSplit& split) { return split.part(part::kCommunication); });
  if (!exposed) return;
  const Subject& subject = *exposed.subject;
  const Picos own =
      subject.kind != nullptr ? unavoidableCommunication(context, subject) : exposed.time;
  const Picos waiting = exposed.time - own;
  Finding* const straggler = context.find("straggler");
  const bool waitIsTold =
      straggler != nullptr && 2 * *straggler->cost > costOf(waiting, subject.count);
  if (waitIsTold && subject.shareOf(own) < kCostlyShare) {
    straggler->evidence.push_back(
        sentence("{} spends {} in communication that no compute hides. The rank that waits least "
                 "spends only {}.",
                 {subject.phrase, subject.describe(exposed.time), timeText(own)}));
    return;
  }

  Finding& finding = reportPart(context, "exposed-communication", exposed, "Communication",
                                "in communication that no compute hides");
  if (straggler != nullptr)
    finding.cost = std::max<Picos>(0, exposed.cost - costOf(waiting, subject.count));
  const Hardware& hardware = context.hostSet.hardware();
  const bool seesOthers = context.ranks.size() > 1 || hardware.deviceCount > 1 ||
                          context.hostSet.threadsHave(trait::kHloOp);
  if (!seesOthers) {
    finding.advice = adviceFor(Activity::kCollective);
  } else if (waiting > own && straggler == nullptr) {
    finding.advice =
        "Most of it is waiting, for another rank each time. Even out the ranks' work, for example "
        "by batching examples of like length.";
  } else {
    finding.advice =
        "Overlap it with compute, or send less: larger buckets, a narrower type, or fewer "
        "exchanges.";
  }
  if (10 * waiting > exposed.time) {
    finding.evidence.push_back(sentence(
        "The rank that waits least spends {}. The other {} is waiting for ranks that arrive later.",
        {timeText(own), timeText(waiting)}));
  }
  const TimeByLabel& times = context.timeByLabel(subject);
  const bool onDevice =
      subject.split.reasons[reason::kCollective] >= subject.split.reasons[reason::kHostCollective];
  const Activity wanted = onDevice ? Activity::kCollective : Activity::kHostCollective;
  finishWith(context, finding,
             largestLabel(times, [&](const LabelTime& entry) { return entry.activity == wanted; }));
}

void findCopies(FindingContext& context, reason::Reason why, std::string_view column,
                Activity activity, std::string_view code, std::string_view phrase,
                std::string_view advice) {
  const CostlyPart copies = weighPart(context, 1.5 * kCostlyShare, column,
                                      [why](const TimeSplit& split) { return split.reasons[why]; });
  if (!copies) return;
  Finding& finding = reportPart(context, code, copies, "Copies", phrase);
  finding.advice = advice;
  finishWith(context, finding,
             largestLabel(context.timeByLabel(*copies.subject),
                          [&](const LabelTime& entry) { return entry.activity == activity; }));
}

}  // namespace

CostlyPart weighPart(const FindingContext& context, double leastShare, std::string_view sql,
                     const std::function<Picos(const TimeSplit&)>& timeOf) {
  CostlyPart part{.sql = sql};
  for (const Subject& subject : context.subjects) {
    const Picos time = timeOf(subject.split);
    if (time == 0 || subject.shareOf(time) < leastShare) continue;
    const Picos cost = costOf(time, subject.count);
    if (!part || cost > costOf(part.time, part.subject->count)) {
      part.subject = &subject;
      part.time = time;
    }
    part.cost = fromMillis(toMillis(part.cost) + toMillis(cost));
  }
  return part;
}

Finding& reportPart(FindingContext& context, std::string_view code, const CostlyPart& part,
                    std::string_view label, std::string_view phrase) {
  const Subject& subject = *part.subject;
  Finding& finding = context.add(code, subject);
  finding.cost = part.cost;
  finding.summary =
      sentence("{} spends {} {}", {subject.phrase, subject.describe(part.time), phrase});
  finding.figures = {
      Figure::time(std::string(label), part.time, std::string(part.sql)),
      Figure::time(subject.kind != nullptr ? "Step" : "Profile", subject.duration, "duration_ms")};
  finding.from = rowOf(subject);
  return finding;
}

Cause largestLabel(const TimeByLabel& times, const std::function<bool(const LabelTime&)>& wanted) {
  const LabelTime* most = nullptr;
  for (const LabelTime& entry : times.labels()) {
    if (wanted(entry) && (most == nullptr || std::pair(entry.foreground, entry.total) >
                                                 std::pair(most->foreground, most->total)))
      most = &entry;
  }
  return {most};
}

void finishWith(FindingContext& context, Finding& finding, const Cause& cause) {
  if (cause) finding.summary += ", most of all in " + cause.name(context);
  finding.summary += '.';
  cause.showIn(context, finding);
}

void findCostlyParts(FindingContext& context) {
  findInput(context);
  findCommunication(context);
  findCopies(context, reason::kCopyWait, "copy_wait_ms", Activity::kCopyWait, "copy-wait",
             "waiting for asynchronous copies", adviceFor(Activity::kCopyWait));
  findCopies(context, reason::kCopyOut, "copy_to_host_ms", Activity::kCopyOut, "copy-to-host",
             "copying results to the host, with no compute beside it",
             "Copy less, or into pinned memory on a stream of its own, so that compute goes on "
             "meanwhile.");
}

}  // namespace tracelane
