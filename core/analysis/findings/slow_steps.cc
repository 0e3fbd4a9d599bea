// Steps that are slow, or that hold something unusual, each compared with ordinary steps of its
// kind on its host.

#include <algorithm>

#include "core/analysis/findings/cause.h"
#include "core/analysis/findings/outlier_events.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// A slow step exceeds the median by this share of it, and by this many spreads between steps.
constexpr double kSlowShare = 0.2;
constexpr double kSlowSpreads = 4;
// Two steps give no spread to go by.
constexpr double kSlowShareOfTwo = 0.5;
// An unusual event adds this share of a step. One that other steps have too must also take this
// many times its usual time, and add as much as a slow step does.
constexpr double kUnusualShare = 0.1;
constexpr Picos kUnusualFactor = 3;
// Where more of the steps than this have one such event or another, it is the machine's jitter.
constexpr double kJitterShare = 0.2;

constexpr size_t kOrdinarySteps = 5;
// Of each host's slow steps, the slowest. The others are only listed.
constexpr size_t kMostStepsExamined = 200;
constexpr size_t kMostOdditiesChecked = 32;
// A cause that hits more steps than this gets one finding for them all.
constexpr size_t kStepsToldApart = 3;
// Past this many findings, the remaining steps share one.
constexpr size_t kMostFindings = 12;

struct Delay {
  const Step* step;
  Picos typical;
  Cause cause;
  bool slow;
  bool examined = true;

  [[nodiscard]] Picos cost() const {
    return slow ? step->window.duration() - typical : std::min(cause.extra(), typical);
  }
};

// The steps of one kind on one host.
class Peers {
 public:
  Peers(FindingContext& context, std::vector<MeasuredStep> steps)
      : context_(context), steps_(std::move(steps)) {
    std::vector<double> durationsMs;
    for (const MeasuredStep& ref : steps_) durationsMs.push_back(toMillis(ref.duration()));
    order_ = ascendingIndexes(durationsMs);
    const bool two = steps_.size() == 2;
    const double typicalMs = two ? durationsMs[order_[0]] : median(durationsMs);
    typical_ = fromMillis(typicalMs);
    slowFrom_ = typical_ + fromMillis(two ? kSlowShareOfTwo * typicalMs
                                          : std::max(kSlowShare * typicalMs,
                                                     kSlowSpreads * robustSpread(durationsMs)));
  }

  void findDelays(std::vector<Delay>& delays) {
    KeyTable seen;
    for (size_t i = order_.size(); i-- > 0 && steps_[order_[i]].duration() > slowFrom_;) {
      const Step& step = *steps_[order_[i]].step;
      seen.indexOf(step.event);
      if (context_.isClaimed(step.host, step.window)) continue;
      const bool examined = seen.size() <= kMostStepsExamined;
      const Cause cause = examined ? causeOf(step, step.window.duration() - typical_) : Cause{};
      delays.push_back({&step, typical_, cause, true, examined});
    }
    if (steps_.size() > 2) findUnusualEvents(seen, delays);
  }

 private:
  void findUnusualEvents(KeyTable& seen, std::vector<Delay>& delays) {
    const Picos least = 1 + fromMillis(kUnusualShare * toMillis(typical_));
    std::vector<Delay> stretched;
    size_t checked = 0;
    for (const OutlierEvent& outlier : findOutlierEvents(context_, steps_, least)) {
      const Step& step = *outlier.step;
      if (seen.slot(step.event) != nullptr || context_.isClaimed(step.host, step.window)) continue;
      const Picos usual = usualTime(ordinaryBeside(step), outlier.key);
      const Picos needed = usual == 0 ? least : slowFrom_ - typical_;
      if (outlier.time - usual < needed || outlier.time < kUnusualFactor * usual) continue;
      if (++checked > kMostOdditiesChecked) break;
      const Cause cause = causeOf(step, std::min(outlier.time - usual, step.window.duration()));
      if (!cause || isWaiting(cause.entry->activity)) continue;
      const bool isNew = cause.usual == 0;
      if (!isNew && !(cause.entry->foreground && cause.extra() >= slowFrom_ - typical_)) continue;
      seen.indexOf(step.event);
      (isNew ? delays : stretched).push_back({&step, typical_, cause, false});
    }
    const double most = std::max(1.0, kJitterShare * static_cast<double>(steps_.size()));
    if (static_cast<double>(stretched.size()) > most) return;
    delays.insert(delays.end(), stretched.begin(), stretched.end());
  }

  // From the median downwards, so that few of them share the step's delay.
  std::vector<const TimeByLabel*> ordinaryBeside(const Step& step) {
    std::vector<const TimeByLabel*> ordinary;
    for (size_t i = order_.size() / 2 + 1; i-- > 0 && ordinary.size() < kOrdinarySteps;) {
      const Step& other = *steps_[order_[i]].step;
      if (&other != &step && other.window.duration() <= slowFrom_) {
        ordinary.push_back(&context_.timeByLabel(other));
      }
    }
    return ordinary;
  }

  Cause causeOf(const Step& step, Picos extra) {
    return findCause(context_.roles, context_.timeByLabel(step), ordinaryBeside(step), extra);
  }

  FindingContext& context_;
  std::vector<MeasuredStep> steps_;
  std::vector<uint32_t> order_;
  Picos typical_;
  Picos slowFrom_;
};

// One for each name of a step: of all hosts, the one that does more than wait, and then the worst.
std::vector<Delay> findDelays(FindingContext& context) {
  std::vector<Delay> all;
  for (const HostId host : context.hostSet.hosts()) {
    KeyTable index;
    std::vector<std::vector<MeasuredStep>> kinds;
    for (const MeasuredStep& ref : context.model.measuredSteps(host)) {
      itemFor(ref.step->kind, index, kinds).push_back(ref);
    }
    for (std::vector<MeasuredStep>& steps : kinds) {
      if (steps.size() > 1) Peers(context, std::move(steps)).findDelays(all);
    }
  }
  sortBy(all, [](const Delay& delay) { return -delay.cost(); });
  sortBy(all,
         [](const Delay& delay) { return delay.cause && isWaiting(delay.cause.entry->activity); });
  KeyTable hostOfName;
  std::vector<Delay> delays;
  for (const Delay& delay : all) {
    const Step& step = *delay.step;
    if (delay.slow) context.claim(step.host, step.window);
    const uint64_t name = hashBytes(step.name);
    if (hostOfName.slot(name) == nullptr) hostOfName.add(name, step.host);
    if (hostOfName.find(name) == step.host) delays.push_back(delay);
  }
  sortBy(delays, [](const Delay& delay) { return -delay.cost(); });
  return delays;
}

std::string describe(const FindingContext& context, const Delay& delay) {
  const Cause& cause = delay.cause;
  const std::string step = context.nameOf(*delay.step);
  const std::string why =
      !cause
          ? "no one event accounts for the difference"
          : sentence("{} took {}{}", {cause.name(context.trace), timeText(cause.entry->total),
                                      cause.usual == 0 ? " and is absent from the typical step"
                                                       : " instead of " + timeText(cause.usual)});
  const Picos duration = delay.step->window.duration();
  if (!delay.examined) {
    return sentence("Among the milder slow steps, {} took {} against a typical {}",
                    {step, timeText(duration), timeText(delay.typical)});
  }
  if (!delay.slow) return sentence("In {}, {}", {step, why});
  return sentence("{} took {} against a typical {}: {}",
                  {capitalized(step), timeText(duration), timeText(delay.typical), why});
}

// The first of the delays stands for them all.
void report(FindingContext& context, std::span<const Delay> delays, std::string_view others) {
  const Delay& worst = delays[0];
  Finding& finding = context.add(worst.slow ? "slow-step" : "unusual-event", worst.step);
  finding.summary = describe(context, worst);
  finding.advice = worst.examined ? worst.cause.advice()
                                  : "Start with the slower steps, whose causes are named.";
  finding.figures = {Figure::time("Step", worst.step->window.duration()),
                     Figure::time("Typical step", worst.typical)};
  if (worst.cause) {
    finding.figures.push_back(Figure::time("Event", worst.cause.entry->total));
    finding.figures.push_back(Figure::time("Event in a typical step", worst.cause.usual));
  }
  worst.cause.showIn(finding);
  finding.events.push_back(worst.step->event);
  finding.cost = 0;
  std::vector<const Step*> steps;
  for (const Delay& delay : delays) {
    *finding.cost += delay.cost();
    steps.push_back(delay.step);
  }
  if (delays.size() > 1) {
    sortBy(steps, [](const Step* step) { return step->span.start; });
    finding.figures.push_back(listSteps(steps));
    finding.summary += sentence(others, {std::to_string(delays.size() - 1)});
  }
  finding.summary += '.';
}

}  // namespace

void findSlowSteps(FindingContext& context) {
  KeyTable index;
  std::vector<std::vector<Delay>> causes;
  std::vector<Delay> milder;
  for (const Delay& delay : findDelays(context)) {
    const uint64_t key = delay.cause ? delay.cause.entry->key() : 0;
    (delay.examined ? itemFor(key, index, causes) : milder).push_back(delay);
  }
  const size_t last = context.findings.size() + kMostFindings;
  std::vector<Delay> rest;
  for (const std::vector<Delay>& delays : causes) {
    if (context.findings.size() >= last) {
      rest.insert(rest.end(), delays.begin(), delays.end());
    } else if (delays.size() > kStepsToldApart) {
      report(context, delays, ", and {} more steps are alike");
    } else {
      for (const Delay& delay : delays) report(context, {&delay, 1}, "");
    }
  }
  if (!rest.empty()) report(context, rest, ", and {} more steps have other causes");
  if (!milder.empty()) report(context, milder, ", and there are {} more");
}

}  // namespace tracelane
