// Time that a job without a device spends on other things than its ops' arithmetic.

#include "core/analysis/findings/costly_parts.h"

namespace tracelane {
namespace {

constexpr double kCostlyCodeShare = 0.25;
// Calling an op takes a few microseconds, whatever it does.
constexpr Picos kSmallOp = 10 * kPicosPerMicro;
constexpr size_t kLeastSmallOps = 500;

void findHostCode(FindingContext& context) {
  const CostlyPart code =
      weighPart(context, kCostlyCodeShare, "host_code_ms",
                [](const TimeSplit& split) { return split.reasons[reason::kHostCode]; });
  if (!code) return;
  const LabelTime* most = nullptr;
  for (const LabelTime& entry : context.timeByLabel(*code.subject).labels()) {
    // One with more time of its own than all that code has ops beside it, which it waits for.
    // A bare annotation may hold the step's real work, done by a library that records nothing.
    if (entry.activity == Activity::kHostOther && entry.foreground && entry.self < 2 * code.time &&
        context.roles[entry.longest].has(trait::kPythonFrame) &&
        (most == nullptr || entry.self > most->self))
      most = &entry;
  }
  // Python that is spread thin is what calling ops, and recording its stacks, costs.
  if (most == nullptr || 3 * most->self < code.time) return;
  const Cause cause{most};
  Finding& finding = reportPart(context, "host-code", code, "Code", "in code outside any op");
  finishWith(context, finding, cause);
  finding.advice = cause.advice(context.trace);
}

void findSmallOps(FindingContext& context) {
  const Subject& subject = context.subjects[0];
  const Step& step = *subject.kind->example;
  size_t count = 0;
  std::optional<EventRef> first;
  for (const TrackId id : context.roles.host(step.host).tracks) {
    forEachEvent(context.trace.types, context.trace.tracks()[id], step.span, [&](const Event& op) {
      if (!context.roles[op].has(trait::kTorchOp) || op.start < step.span.start ||
          op.end() > step.span.end)
        return;
      if (count++ == 0) first = op;
    });
  }
  const Picos time = subject.split.reasons[reason::kHostCompute];
  if (count < kLeastSmallOps || subject.shareOf(time) < 0.5 ||
      time / static_cast<Picos>(count) >= kSmallOp)
    return;
  const CostlyPart ops{&subject, time, costOf(time / 2, subject.count), "host_compute_ms"};
  Finding& finding =
      reportPart(context, "small-ops", ops, "Ops",
                 sentence("in {} of {} each, which is little more than it takes to call one.",
                          {countText(count, "op"), timeText(time / static_cast<Picos>(count))}));
  finding.events = {first->id};
  finding.advice =
      "Call fewer and larger ops: raise the batch size, replace the loop by one op, or compile it.";
}

}  // namespace

void findCpuOverhead(FindingContext& context) {
  // A profile of annotations alone has all its work in them.
  if (context.hostSet.hasStreams() || context.kinds.empty() || context.subjects.empty() ||
      !context.hostSet.threadsHave(trait::kAnyOp))
    return;
  findHostCode(context);
  findSmallOps(context);
}

}  // namespace tracelane
