#include "core/model/steps/step_kinds.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/dialects/owner_names.h"
#include "core/model/recordings.h"

namespace tracelane {
namespace {

constexpr size_t kLeastRecurrences = 3;
// Work in more of the steps than this is the rule, and its absence makes no kind.
constexpr double kMostShare = 0.7;
// Of the median step. Less makes no difference worth a kind.
constexpr double kLeastTimeShare = 0.04;
// Work that keeps no beat makes a kind only if its steps take this much longer.
constexpr double kIrregularFactor = 1.5;
// Steps with an annotation that wraps model work have this many times the others' events.
constexpr double kMoreEventsFactor = 1.1;
// The same, where nothing but the count tells them apart.
constexpr double kFarMoreEventsFactor = 1.5;
constexpr size_t kMostLabelsTried = 1024;
constexpr size_t kMostExtras = 3;
constexpr size_t kLongestNameBytes = 48;

// A name, and the steps that have it.
struct Extra {
  StringId label = kEmptyString;
  const Role* role = nullptr;
  bool onDevice = false;
  PicoSum time = 0;
  std::vector<bool> inStep;
};

struct StepContents {
  std::vector<Extra> extras;
  // Ops and kernels.
  std::vector<double> workCounts;
  std::vector<bool> compiles;
};

template <class Visit>
void forEachInSteps(const Trace& trace, const Roles& roles, const Membership& membership,
                    HostId host, Visit visit) {
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    const TrackUse use = roles[track].use;
    if (track.kind != TrackKind::kSlices || (use != TrackUse::kThread && use != TrackUse::kStream))
      continue;
    const auto counts = [&](TypeId type) {
      return !roles.ofType(type).has(trait::kNotWork | trait::kAnyMarker | trait::kMemory |
                                     trait::kPythonFrame);
    };
    forEachOfTypes(trace, track, counts, [&](const Event& event) {
      const StepIndex step = membership.step(event.id);
      if (step != kNoStep) visit(event, step, use == TrackUse::kStream);
    });
  }
}

StepContents readContents(const Trace& trace, const Roles& roles, const Membership& membership,
                          HostId host, size_t stepCount) {
  StepContents contents{.workCounts = std::vector<double>(stepCount),
                        .compiles = std::vector<bool>(stepCount)};
  std::vector<PicoSum> timeOfType(trace.types.size());
  std::vector<std::pair<TypeId, bool>> types;
  forEachInSteps(trace, roles, membership, host,
                 [&](const Event& event, StepIndex step, bool onDevice) {
                   const Role& role = roles[event];
                   if (onDevice || role.has(trait::kAnyOp)) ++contents.workCounts[step];
                   if (!onDevice && role.onHost == Activity::kCompile)
                     contents.compiles[step] = true;
                   if (timeOfType[event.type] == 0 && event.duration > 0)
                     types.emplace_back(event.type, onDevice);
                   timeOfType[event.type] += static_cast<PicoSum>(event.duration);
                 });

  KeyTable index;
  for (const auto& [type, onDevice] : types) {
    Extra& extra = itemFor(roles.ofType(type).label, index, contents.extras);
    extra = {roles.ofType(type).label, &roles.ofType(type), onDevice,
             extra.time + timeOfType[type]};
  }
  sortBy(contents.extras, [](const Extra& extra) { return -extra.time; });
  contents.extras.resize(std::min(contents.extras.size(), kMostLabelsTried));
  index = {};
  for (Extra& extra : contents.extras) {
    index.indexOf(extra.label);
    extra.inStep.resize(stepCount);
  }
  std::vector<uint32_t> extraOfType(trace.types.size());
  for (TypeId type = 0; type < extraOfType.size(); ++type) {
    extraOfType[type] =
        roles.coversType(type) ? index.find(roles.ofType(type).label) : KeyTable::kAbsent;
  }
  forEachInSteps(trace, roles, membership, host, [&](const Event& event, StepIndex step, bool) {
    if (extraOfType[event.type] != KeyTable::kAbsent)
      contents.extras[extraOfType[event.type]].inStep[step] = true;
  });
  return contents;
}

// Tells the kinds among the steps of one marker.
class KindFinder {
 public:
  KindFinder(const Trace& trace, const std::vector<Step>& steps, const StepContents& contents,
             std::vector<StepIndex> members)
      : trace_(trace), steps_(steps), contents_(contents), members_(std::move(members)) {
    std::vector<double> durations;
    for (const StepIndex step : members_) durations.push_back(durationOf(step));
    medianDuration_ = median(durations);
  }

  [[nodiscard]] std::vector<Extra> findExtras() const {
    std::vector<const Extra*> candidates;
    for (const Extra& extra : contents_.extras) {
      if (isByDesign(extra)) candidates.push_back(&extra);
    }
    // The program's own name for the work says it best.
    sortBy(candidates, [&](const Extra* extra) {
      return std::pair(!isNamedAsDesign(*extra),
                       extra->onDevice || extra->role->has(trait::kAnyOp));
    });
    std::vector<Extra> extras;
    for (const Extra* candidate : candidates) {
      if (extras.size() < kMostExtras && !isToldBy(extras, *candidate) &&
          !comesWithHousekeeping(*candidate))
        extras.push_back(*candidate);
    }
    if (extras.empty()) addLongerSteps(extras);
    return extras;
  }

 private:
  [[nodiscard]] double durationOf(StepIndex step) const {
    return static_cast<double>(steps_[step].window.duration());
  }

  [[nodiscard]] std::vector<size_t> positionsOf(const Extra& extra) const {
    std::vector<size_t> positions;
    for (size_t i = 0; i < members_.size(); ++i) {
      if (extra.inStep[members_[i]]) positions.push_back(i);
    }
    return positions;
  }

  // Every k-th step of the whole recording, for a k above 1.
  [[nodiscard]] bool keepsBeat(const std::vector<size_t>& positions) const {
    std::vector<double> gaps;
    for (size_t i = 1; i < positions.size(); ++i)
      gaps.push_back(static_cast<double>(positions[i] - positions[i - 1]));
    const double beat = median(gaps);
    const auto onBeat = static_cast<size_t>(std::count(gaps.begin(), gaps.end(), beat));
    return beat > 1 && 4 * onBeat >= 3 * gaps.size() &&
           static_cast<double>(positions.size() + 2) * beat >= static_cast<double>(members_.size());
  }

  // The median of a figure in the steps with it, against that in the others.
  template <class Figure>
  [[nodiscard]] double ratioOf(const Extra& extra, Figure figure) const {
    std::vector<double> with;
    std::vector<double> without;
    for (const StepIndex step : members_)
      (extra.inStep[step] ? with : without).push_back(figure(step));
    return median(with) / median(without);
  }

  [[nodiscard]] bool isNamedAsDesign(const Extra& extra) const {
    return extra.role->has(trait::kOptimizer) ||
           (!extra.onDevice && means(trace_.strings[extra.label], Meaning::kEvaluation));
  }

  [[nodiscard]] bool isHousekeeping(const Extra& extra) const {
    const Name name(trace_.strings[extra.label]);
    return !extra.onDevice && !extra.role->has(trait::kAnyOp) &&
           (name.means(Meaning::kCheckpoint) || name.means(Meaning::kLogging) ||
            name.means(Meaning::kGarbageCollection) || extra.role->onHost == Activity::kInput);
  }

  [[nodiscard]] bool comesWithHousekeeping(const Extra& extra) const {
    return !isNamedAsDesign(extra) &&
           std::any_of(contents_.extras.begin(), contents_.extras.end(), [&](const Extra& other) {
             return other.inStep == extra.inStep && isHousekeeping(other);
           });
  }

  [[nodiscard]] bool isByDesign(const Extra& extra) const {
    const std::vector<size_t> positions = positionsOf(extra);
    const auto count = static_cast<double>(positions.size());
    const bool updates = extra.role->has(trait::kOptimizer);
    if (positions.size() < (updates ? 1 : kLeastRecurrences) ||
        count > kMostShare * static_cast<double>(members_.size())) {
      return false;
    }
    const auto duration = [&](StepIndex step) { return durationOf(step); };
    // An optimizer's own time is only that of its launches.
    if (extra.time < kLeastTimeShare * medianDuration_ * count)
      return updates && ratioOf(extra, duration) > 1 + kLeastTimeShare;
    if (isNamedAsDesign(extra)) return true;
    if (std::all_of(positions.begin(), positions.end(),
                    [&](size_t i) { return contents_.compiles[members_[i]]; }))
      return false;
    const Activity activity = extra.onDevice ? extra.role->onDevice : extra.role->onHost;
    if (activity == Activity::kCompute || activity == Activity::kCollective ||
        activity == Activity::kOp || activity == Activity::kXlaOp) {
      return keepsBeat(positions) ||
             (!isOneStretch(positions) && ratioOf(extra, duration) >= kIrregularFactor);
    }
    return activity == Activity::kHostOther && keepsBeat(positions) &&
           ratioOf(extra, [&](StepIndex step) { return contents_.workCounts[step]; }) >=
               kMoreEventsFactor;
  }

  // Work that sets in and stays is a change in the run.
  static bool isOneStretch(const std::vector<size_t>& positions) {
    return positions.back() - positions[0] + 1 == positions.size();
  }

  // Whether the steps that have it are among those that have one of the others, or make them up.
  [[nodiscard]] bool isToldBy(const std::vector<Extra>& others, const Extra& extra) const {
    return std::all_of(members_.begin(), members_.end(),
                       [&](StepIndex step) {
                         return !extra.inStep[step] ||
                                std::any_of(others.begin(), others.end(),
                                            [&](const Extra& other) { return other.inStep[step]; });
                       }) ||
           std::any_of(others.begin(), others.end(), [&](const Extra& other) {
             return std::all_of(members_.begin(), members_.end(), [&](StepIndex step) {
               return extra.inStep[step] != other.inStep[step];
             });
           });
  }

  // Such as an evaluation that has no name, and runs the same ops again.
  void addLongerSteps(std::vector<Extra>& extras) const {
    std::vector<double> counts;
    for (const StepIndex step : members_) counts.push_back(contents_.workCounts[step]);
    const double least = kFarMoreEventsFactor * std::max(1.0, median(counts));
    Extra longer{.inStep = std::vector<bool>(steps_.size())};
    for (const StepIndex step : members_)
      longer.inStep[step] = contents_.workCounts[step] >= least && !contents_.compiles[step];
    const std::vector<size_t> positions = positionsOf(longer);
    const bool isChore = std::any_of(
        contents_.extras.begin(), contents_.extras.end(),
        [&](const Extra& other) { return other.inStep == longer.inStep && isHousekeeping(other); });
    if (positions.size() >= kLeastRecurrences && keepsBeat(positions) && !isChore)
      extras.push_back(std::move(longer));
  }

  const Trace& trace_;
  const std::vector<Step>& steps_;
  const StepContents& contents_;
  std::vector<StepIndex> members_;
  double medianDuration_;
};

// The longest function of the program's own that a step calls and an ordinary one does not.
std::string_view extraFunctionOf(const Trace& trace, const Roles& roles, const HostSteps& steps,
                                 const Step& step, const Step& ordinary) {
  KeyTable usual;
  std::string_view function;
  Picos longest = (step.span.duration() - ordinary.span.duration()) / 2;
  for (const TrackId id : steps.homeTracks) {
    const Track& track = trace.tracks()[id];
    forEachEvent(trace.types, track, ordinary.span,
                 [&](const Event& event) { usual.indexOf(trace.types.name(event.type)); });
    forEachEvent(trace.types, track, step.span, [&](const Event& event) {
      if (event.duration <= longest || !roles[event].has(trait::kPythonFrame) ||
          usual.find(trace.types.name(event.type)) != KeyTable::kAbsent)
        return;
      if (const std::string_view own = ownCodeOfFrame(trace.name(event)); !own.empty()) {
        function = lastPart(own, " ");
        longest = event.duration;
      }
    });
  }
  return function;
}

std::string nameOf(const Trace& trace, const Roles& roles, const HostSteps& steps,
                   const std::vector<StepIndex>& members, const Extra& extra) {
  if (extra.role == nullptr) {
    const auto has = [&](StepIndex step) { return extra.inStep[step]; };
    const std::string_view function = extraFunctionOf(
        trace, roles, steps, steps.steps[*std::find_if(members.begin(), members.end(), has)],
        steps.steps[*std::find_if_not(members.begin(), members.end(), has)]);
    return function.empty() ? "more ops" : excerpt(function, kLongestNameBytes);
  }
  if (extra.role->has(trait::kOptimizer)) return "optimizer";
  return excerpt(trace.strings[extra.label], kLongestNameBytes);
}

}  // namespace

void setStepKinds(Trace& trace, const Roles& roles, const Membership& membership, HostId host,
                  HostSteps& steps) {
  std::vector<Step>& all = steps.steps;
  const Host& file = trace.hosts[host];
  KeyTable index;
  std::vector<std::vector<StepIndex>> ofMarkers;
  for (StepIndex i = 0; i < all.size(); ++i) {
    Step& step = all[i];
    if (step.markerKind == kEmptyString && !file.recordings.empty()) {
      step.markerKind =
          trace.strings.intern(file.recordings[recordingAt(file, step.span.start)].stage);
    }
    step.kind = step.markerKind == kEmptyString ? trace.strings.intern("step") : step.markerKind;
    // A server's marker has said all.
    if (!step.size.requests) itemFor(step.kind, index, ofMarkers).push_back(i);
  }
  std::erase_if(ofMarkers, [](const std::vector<StepIndex>& members) {
    return members.size() < kLeastRecurrences;
  });
  if (ofMarkers.empty()) return;

  const StepContents contents = readContents(trace, roles, membership, host, all.size());
  for (const std::vector<StepIndex>& members : ofMarkers) {
    const std::vector<Extra> extras = KindFinder(trace, all, contents, members).findExtras();
    std::vector<std::string> names;
    for (const Extra& extra : extras) names.push_back(nameOf(trace, roles, steps, members, extra));
    for (const StepIndex step : members) {
      std::string held;
      for (size_t i = 0; i < extras.size(); ++i) {
        if (extras[i].inStep[step]) held += (held.empty() ? " with " : " and ") + names[i];
      }
      if (!held.empty())
        all[step].kind = trace.strings.intern(std::string(trace.strings[all[step].kind]) + held);
    }
  }
}

}  // namespace tracelane
