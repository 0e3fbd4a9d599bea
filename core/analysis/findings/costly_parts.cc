// Parts of the typical step that are not compute.

#include <algorithm>

#include "core/analysis/findings/cause.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

struct Rule {
  part::Part part;
  std::string_view code;
  // Of the step.
  double costlyShare;
  std::string_view phrase;
  // The events that show it. The first also gives the advice where there are none.
  std::array<Activity, 3> activities;
};

constexpr auto kRules = std::to_array<Rule>({
    {part::kInput,
     "input-bound",
     0.1,
     "waiting for the input pipeline",
     {Activity::kInput, Activity::kCopyIn}},
    {part::kCommunication,
     "exposed-communication",
     0.1,
     "in communication that no compute hides",
     {Activity::kCollective, Activity::kHostCollective}},
    {part::kLaunch,
     "launch-bound",
     0.15,
     "with the device idle while the host prepares and launches its work",
     {Activity::kLaunch, Activity::kOp}},
    {part::kIdle,
     "idle",
     0.15,
     "idle, with the host outside any recorded op",
     {Activity::kHostOther}},
});

// What even the last host to arrive spends. The rest is waiting for a straggler.
Picos unavoidableCommunication(const TypicalStep& typical) {
  std::vector<double> least;
  for (const SharedStep& step : typical.steps) {
    Picos time = kForever;
    for (const MeasuredStep& ref : step.ofHosts) {
      time = std::min(time, ref.split->parts[part::kCommunication]);
    }
    least.push_back(static_cast<double>(time));
  }
  return std::llround(median(least));
}

const LabelTime* largestOf(const TimeByLabel& timeByLabel, const Rule& rule) {
  const LabelTime* largest = nullptr;
  for (const Activity activity : rule.activities) {
    const LabelTime* entry = activity == Activity::kNone ? nullptr : timeByLabel.mostOf(activity);
    if (entry != nullptr && (largest == nullptr || entry->total > largest->total)) largest = entry;
  }
  return largest;
}

// Idle time lies in whichever annotation or frame holds that much time of its own.
const LabelTime* idleHolder(const TimeByLabel& timeByLabel, Picos idle) {
  const LabelTime* holder = nullptr;
  for (const LabelTime& entry : timeByLabel.labels()) {
    if (entry.activity != Activity::kHostOther || !entry.foreground || entry.self < idle / 2)
      continue;
    if (holder == nullptr || entry.self > holder->self) holder = &entry;
  }
  return holder;
}

void report(FindingContext& context, const Rule& rule, Picos time, const TimeByLabel& timeByLabel) {
  const TypicalStep& typical = context.typical;
  const Picos whole = context.referenceDuration();
  const LabelTime* shown =
      rule.part == part::kIdle ? idleHolder(timeByLabel, time) : largestOf(timeByLabel, rule);
  Finding& finding = context.add(rule.code, typical.example);
  finding.step.clear();
  finding.range = timeByLabel.range();
  finding.cost = time * static_cast<Picos>(std::max<size_t>(1, typical.steps.size()));
  finding.summary =
      sentence("The {} spends {} ({}) {}",
               {typical.steps.empty()       ? "profile"
                : typical.steps.size() == 1 ? "step"
                                            : "typical step",
                timeText(time), percentText(toMillis(time), toMillis(whole)), rule.phrase});
  finding.figures = {Figure::time(capitalized(part::kNames[rule.part]), time),
                     Figure::time(typical.steps.empty() ? "Profile" : "Step", whole)};
  finding.advice = adviceFor(rule.activities[0]);
  if (rule.part == part::kLaunch) {
    finding.advice = adviceFor(Activity::kLaunch);
  } else if (shown != nullptr) {
    finding.summary += ", most of all in " + quotedName(context.trace.name(shown->longest));
    finding.advice = adviceFor(shown->activity);
  } else if (rule.part == part::kIdle) {
    finding.advice =
        "This is often Python between the ops, which recording its frames slows further. Compile "
        "the step, or annotate the code to see where the time goes.";
  }
  if (shown != nullptr) finding.events = {shown->longest.id};
  finding.summary += '.';
}

}  // namespace

void findCostlyParts(FindingContext& context) {
  const TypicalStep& typical = context.typical;
  const bool hasSteps = !typical.steps.empty();
  for (const Rule& rule : kRules) {
    // Without steps, idle time may only be the recording's start and end.
    if (!hasSteps && rule.part == part::kIdle) continue;
    Picos time = (hasSteps ? typical.split : context.model.measurements(0).whole).parts[rule.part];
    if (hasSteps && rule.part == part::kCommunication && context.trace.hosts.size() > 1) {
      time = std::min(time, unavoidableCommunication(typical));
    }
    if (time == 0 || toMillis(time) < rule.costlyShare * toMillis(context.referenceDuration()))
      continue;
    if (hasSteps) {
      report(context, rule, time, context.timeByLabel(*typical.example));
    } else {
      report(context, rule, time, {context.model, 0, {0, context.trace.duration()}});
    }
  }
}

}  // namespace tracelane
