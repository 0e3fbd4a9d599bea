#include "core/analysis/path/what_if.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// A step whose time in a loop differs by more owes it to its neighbours.
constexpr double kSteadyShare = 0.1;
// Of the path.
constexpr double kMostUnexplainedShare = 0.3;
constexpr double kMostUntiedShare = 0.2;
constexpr double kNotableShare = 0.05;
constexpr double kLeastGainShare = 0.005;

Limit findLimit(const Trace& trace, const StepPath& path) {
  KeyTable reasonIndex;
  std::vector<Limit> limits;
  const auto keyOf = [](const PathStretch& stretch) {
    return uint64_t{static_cast<uint8_t>(stretch.tie)} << 8 |
           (stretch.tie == Tie::kOwnTime ? stretch.reason : 0);
  };
  for (const PathStretch& stretch : path.stretches) {
    Limit& limit = itemFor(keyOf(stretch), reasonIndex, limits);
    limit = {stretch.description(), limit.time + stretch.duration};
  }
  if (limits.empty()) return {};
  const auto most = std::max_element(
      limits.begin(), limits.end(), [](const Limit& a, const Limit& b) { return a.time < b.time; });
  KeyTable nameIndex;
  std::vector<Picos> ofNames;
  Picos mostOfName = 0;
  for (const PathStretch& stretch : path.stretches) {
    if (stretch.event == kNoEvent || &limits[reasonIndex.find(keyOf(stretch))] != &*most) continue;
    const Picos time = itemFor(trace.types.name(trace.event(stretch.event).type), nameIndex,
                               ofNames) += stretch.duration;
    if (time <= mostOfName) continue;
    mostOfName = time;
    most->event = stretch.event;
  }
  return *most;
}

bool isHostLimited(const Trace& trace, const StepPath& path) {
  const part::Part limit = findLimit(trace, path).reason.part;
  return limit != part::kCompute && limit != part::kCommunication;
}

Picos unexplainedIn(const StepPath& path) {
  Picos time = 0;
  for (const PathStretch& stretch : path.stretches)
    time += stretch.tie == Tie::kUnexplained ? stretch.duration : 0;
  return time;
}

void stretchTo(StepPath& path, Picos duration) {
  const double factor = toMillis(duration) / toMillis(std::max<Picos>(1, path.duration));
  Picos end = path.duration = duration;
  for (auto at = path.stretches.rbegin(); at != path.stretches.rend(); ++at) {
    at->start = std::min(end, fromMillis(toMillis(at->start) * factor));
    at->duration = std::exchange(end, at->start) - at->start;
  }
}

std::string describeScale(const Scale& scale) {
  const std::string name = quotedName(scale.text);
  if (scale.factor == 0) return name + " free";
  if (scale.factor == 0.5) return name + " twice as fast";
  return sentence("{} at {} of its time", {name, percentText(scale.factor, 1)});
}

std::string describeChanges(const Prediction& prediction) {
  constexpr std::array<std::string_view, kFreedNames.size()> kPhrases = {
      "free launches", "a free host", "free input", "free communication", "{} on time"};
  std::string text;
  const auto add = [&](const std::string& phrase) {
    text += (text.empty() ? "" : " and ") + phrase;
  };
  for (const Scale& scale : prediction.changes.scales) add(describeScale(scale));
  for (const Freed what : prediction.changes.freed) {
    const std::string_view phrase = kPhrases[static_cast<size_t>(what)];
    add(what == Freed::kLateRank ? sentence(phrase, {prediction.lateName}) : std::string(phrase));
  }
  return text.empty() ? "nothing changed" : text;
}

bool frees(const Changes& changes, Freed what) {
  return std::find(changes.freed.begin(), changes.freed.end(), what) != changes.freed.end();
}

}  // namespace

WhatIf::WhatIf(HostSet& hostSet, JobStep step)
    : hostSet_(&hostSet), step_(std::move(step)), graph_(buildStepGraph(hostSet, step_)) {
  const LinkTimes times = recordedTimes(graph_);
  recorded_ = replayOnce(graph_, times);
  if (!step_.ofRanks.empty()) loopTime_ = replayInLoop(graph_, times).duration;
}

std::string WhatIf::findRefusal() const {
  const LaunchCount launches = hostSet_->tallies(step().host).launches;
  const auto lostKernels = [](const MeasuredStep& ref) { return ref.lostKernels; };
  if (step_.ofRanks.empty() ? 2 * launches.lost > launches.made
                            : std::any_of(step_.ofRanks.begin(), step_.ofRanks.end(), lostKernels))
    return "Many of its launches have no kernel in the profile.";
  const bool ranksAreUntied = graph_.ranks.size() > 1 && graph_.arrivals.empty();
  const Picos unexplained = unexplainedIn(recorded_);
  Picos unrecorded = 0;
  for (const PathStretch& stretch : recorded_.stretches) {
    if (stretch.tie == Tie::kOwnTime && stretch.reason == reason::kUnrecorded)
      unrecorded += stretch.duration;
  }
  const double all = toMillis(recorded_.duration);
  if (toMillis(unexplained) > kMostUnexplainedShare * all) {
    return sentence(
        "For {} of it a device waits for something that the profile does not show. Record the "
        "host's launches too.",
        {percentText(toMillis(unexplained), all)});
  }
  if (ranksAreUntied && toMillis(unexplained + unrecorded) > kMostUntiedShare * all) {
    return sentence(
        "For {} of it nothing is recorded, and no collective shows how the ranks wait for each "
        "other.",
        {percentText(toMillis(unexplained + unrecorded), all)});
  }
  return {};
}

WhatIf::Replay WhatIf::replay(const ChangedStep& changed) const {
  // The late rank's own lanes stay as slow as they were, so another shows the gain.
  const std::optional<size_t> ignored = changed.lateRank;
  const Picos recorded = recorded_.duration;
  StepPath looped = loopTime_ > 0 ? replayInLoop(graph_, changed.times, ignored) : StepPath{};
  if (loopTime_ > 0 &&
      std::fabs(toMillis(loopTime_ - recorded)) <= kSteadyShare * toMillis(recorded)) {
    stretchTo(looped,
              fromMillis(toMillis(looped.duration) * toMillis(recorded) / toMillis(loopTime_)));
    return {std::move(looped), true};
  }
  const size_t witness = ignored == 0 ? 1 : 0;
  StepPath once = replayOnce(graph_, changed.times, witness);
  if (witness != 0) {
    stretchTo(once,
              std::max<Picos>(0, recorded - graph_.ranks[witness].step->period + once.duration));
  }
  // A device that trails a host which never waits for it ends this step sooner, and no later one.
  const bool loopStays = loopTime_ > 0 && std::fabs(toMillis(loopTime_ - looped.duration)) <=
                                              kLeastGainShare * toMillis(loopTime_);
  if (loopStays && once.duration < recorded && isHostLimited(hostSet_->trace(), looped)) {
    stretchTo(looped, recorded);
    return {std::move(looped), true};
  }
  return {std::move(once), false};
}

void WhatIf::describe(Prediction& prediction, std::string_view stepPhrase) const {
  const std::string_view subject = step_.ofRanks.empty() ? "the profile" : stepPhrase;
  if (!prediction.refusal.empty()) {
    prediction.summary =
        sentence("There is no prediction for {}. {}", {subject, prediction.refusal});
    return;
  }
  const Picos time = prediction.path.duration;
  const bool differs = std::fabs(toMillis(time - recorded_.duration)) >
                       kLeastGainShare * toMillis(recorded_.duration);
  prediction.summary = differs ? sentence("With {} {} takes {}, not {}.",
                                          {describeChanges(prediction), subject, timeText(time),
                                           timeText(recorded_.duration)})
                               : sentence("With {} {} still takes {}.",
                                          {describeChanges(prediction), subject, timeText(time)});
  const Limit& limit = prediction.limit;
  if (limit.time == 0 ||
      (differs && limit.reason.name == findLimit(hostSet_->trace(), recorded_).reason.name))
    return;
  prediction.summary += sentence(" The largest part of its path is {}{}, at {}.",
                                 {differs ? "then " : "", limit.reason.name, timeText(limit.time)});
}

void WhatIf::listAssumptions(Prediction& prediction, bool isLooped) const {
  std::vector<std::string>& list = prediction.assumptions;
  const Changes& changes = prediction.changes;
  list.emplace_back(
      "All else takes as long as it did and keeps its order, whatever runs beside it.");
  list.emplace_back(
      isLooped ? "The change holds in every step, and the steps are like this one."
               : "It starts as it did in the recording: what came before it stays the same.");
  for (size_t i = 0; i < changes.scales.size(); ++i) {
    const Touched& touched = prediction.touched[i];
    const bool onDevice = touched.isWork && hostSet_->hasStreams();
    list.push_back(
        sentence("{} covers {}, or {}{}.",
                 {quotedName(changes.scales[i].text), countText(touched.events, "event"),
                  timeText(fromMillis(toMillis(touched.time))),
                  onDevice ? " on devices; their launches cost the host as much as before" : ""}));
  }
  if (const Picos kept = unexplainedIn(prediction.path);
      toMillis(kept) > kNotableShare * toMillis(prediction.path.duration))
    list.push_back(sentence("Waits of {} that the profile does not explain stay as they are.",
                            {timeText(kept)}));
  if (frees(changes, Freed::kCommunication))
    list.emplace_back("A collective transfers in no time, but still waits for its last member.");
  if (frees(changes, Freed::kLateRank))
    list.push_back(
        sentence("{} arrives at each collective no later than the others.", {prediction.lateName}));
  const std::optional<uint32_t> worldSize = hostSet_->trace().hosts[step().host].worldSize;
  if (worldSize > graph_.ranks.size())
    list.emplace_back(
        "Ranks that are not loaded change in the same way. The wait for them counts as part of "
        "each collective.");
  if (hostSet_->threadsHave(trait::kPythonFrame) && hostSet_->hasStreams())
    list.emplace_back("The host is as slow as the recording of Python stacks made it.");
}

Prediction WhatIf::predict(Changes changes, std::string_view stepPhrase) {
  const ChangedStep changed = applyChanges(*hostSet_, graph_, changes);
  Prediction prediction{std::move(changes), step().name, recorded_.duration, changed.touched};
  for (size_t i = 0; i < changed.touched.size(); ++i) {
    if (changed.touched[i].events > 0) continue;
    throw invalidArgument(sentence("No kernel, op, family, module or function in {} matches {}.",
                                   {step_.ofRanks.empty() ? "the profile" : quotedName(step().name),
                                    quotedName(prediction.changes.scales[i].text)}));
  }
  prediction.lateName = changed.lateName;
  if (changed.lateName.empty() && frees(prediction.changes, Freed::kLateRank)) {
    prediction.refusal = "No collective ties two of its ranks or devices together. Open all ranks.";
  }
  if (prediction.refusal.empty() && changed.times != recordedTimes(graph_))
    prediction.refusal = findRefusal();
  if (prediction.refusal.empty()) {
    auto [path, isLooped] = replay(changed);
    // A loop that has not quite settled can come out longer, though nothing in it is.
    if (path.duration > recorded_.duration &&
        std::equal(changed.times.begin(), changed.times.end(), graph_.links.begin(),
                   [](Picos time, const Link& link) { return time <= link.time; }))
      stretchTo(path, recorded_.duration);
    prediction.path = std::move(path);
    prediction.limit = findLimit(hostSet_->trace(), prediction.path);
    listAssumptions(prediction, isLooped);
  }
  describe(prediction, stepPhrase);
  return prediction;
}

}  // namespace tracelane
