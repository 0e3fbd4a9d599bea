#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/steps/step.h"

namespace tracelane {
namespace {

// A number that comes again after this many others is a new step, as when each epoch counts from 0.
constexpr size_t kMostStepsInFlight = 4;

// Events that follow each other on one track and give the same number.
struct NumberedRun {
  int64_t number;
  TimeRange span;
  EventRef longest;
  TrackId track;
};

void addRuns(const Trace& trace, const Roles& roles, const Track& track,
             std::vector<NumberedRun>& runs) {
  const size_t first = runs.size();
  for (TrackCursor cursor(trace.types, track); cursor.next();) {
    const Event& event = cursor.event();
    if (!roles[event].has(trait::kStepArgument)) continue;
    const std::optional<int64_t> number = fieldOf(trace, event, Field::kStepArgument).integer();
    if (!number || *number < 0) continue;
    if (runs.size() == first || runs.back().number != *number)
      runs.push_back({*number, {event.start, event.end()}, event, track.id});
    NumberedRun& run = runs.back();
    run.span.end = std::max(run.span.end, event.end());
    if (event.duration > run.longest.duration) run.longest = event;
  }
}

std::vector<NumberedRun> joinRuns(std::vector<NumberedRun> runs) {
  sortBy(runs, [](const NumberedRun& run) { return run.span.start; });
  std::vector<NumberedRun> joined;
  KeyTable latest;
  for (const NumberedRun& run : runs) {
    const uint32_t at = latest.find(static_cast<uint64_t>(run.number));
    if (at == KeyTable::kAbsent || at + kMostStepsInFlight < joined.size()) {
      latest.add(static_cast<uint64_t>(run.number), static_cast<uint32_t>(joined.size()));
      joined.push_back(run);
      continue;
    }
    joined[at].span.end = std::max(joined[at].span.end, run.span.end);
    if (run.longest.duration > joined[at].longest.duration) joined[at].longest = run.longest;
  }
  return joined;
}

// A counter rises from step to step. A slice's stride or a solver's inner loop does not.
bool countsUp(const std::vector<NumberedRun>& steps) {
  size_t rises = 0;
  size_t apart = 0;
  for (size_t i = 1; i < steps.size(); ++i) {
    if (steps[i].number > steps[i - 1].number) ++rises;
    const TimeRange before = steps[i - 1].span;
    if (steps[i].span.start >= before.start + before.duration() / 2) ++apart;
  }
  return 3 * std::min(rises, apart) >= 2 * (steps.size() - 1);
}

}  // namespace

HostSteps readStepArguments(Trace& trace, const Roles& roles, HostId host) {
  HostSteps found{.source = StepSource::kArguments};
  std::vector<NumberedRun> runs;
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    const TrackRole& role = roles[track];
    const bool works = role.use == TrackUse::kThread || role.use == TrackUse::kStream;
    if (!works || track.kind != TrackKind::kSlices || (role.traits & trait::kStepArgument) == 0)
      continue;
    addRuns(trace, roles, track, runs);
    found.homeTracks.push_back(id);
  }
  std::vector<NumberedRun> steps = joinRuns(std::move(runs));
  // A lone instant, such as a logged loss, marks no stretch of time.
  std::erase_if(steps, [](const NumberedRun& step) { return step.span.duration() == 0; });
  if (steps.empty() || !countsUp(steps)) return {};

  bool numbersRepeat = false;
  for (const NumberedRun& run : steps) {
    const auto index = static_cast<StepIndex>(found.steps.size());
    const bool isMarker = run.longest.duration == run.span.duration();
    const StringId kind = isMarker ? kindInName(trace, trace.name(run.longest)) : kEmptyString;
    const std::string word(kind == kEmptyString ? "step" : trace.strings[kind]);
    found.steps.push_back({.name = word + ' ' + std::to_string(run.number),
                           .markerKind = kind,
                           .number = run.number,
                           .host = host,
                           .event = run.longest.id,
                           .span = run.span});
    if (isMarker) found.markers.add(run.longest.id, index);
    numbersRepeat |= found.groups.indexOf(static_cast<uint64_t>(run.number)) != index;
  }
  if (numbersRepeat) found.groups = {};
  return found;
}

}  // namespace tracelane
