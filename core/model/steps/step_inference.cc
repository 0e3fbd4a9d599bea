// A step is taken to run from one occurrence of some name to the next. The name must divide its
// track into runs of about equally many events; of those that do, the one with the most time wins.
// Layers and microbatches repeat as well, and wrong steps are worse than none, so step_evidence.h
// has the last word.

#include <algorithm>
#include <cmath>

#include "core/base/ordering.h"
#include "core/model/steps/step.h"
#include "core/model/steps/step_evidence.h"
#include "core/model/steps/stream_loops.h"

namespace tracelane {
namespace {

constexpr uint32_t kMinSteps = 3;
constexpr uint32_t kMaxSteps = 100'000;
constexpr uint32_t kMinEventsPerStep = 2;
constexpr size_t kTracksTried = 4;
constexpr size_t kNamesTried = 48;

struct Repeat {
  StringId label = kEmptyString;
  uint32_t count = 0;
  Picos total = 0;
  Picos lastEnd = -kForever;

  // A name inside itself counts once.
  bool take(const Event& event) {
    if (event.start < lastEnd) return false;
    lastEnd = event.end();
    return true;
  }
};

struct Recurrence {
  const Track* track;
  // Most time first.
  std::vector<Repeat> repeats;
};

std::vector<Repeat> findRepeats(const Trace& trace, const Roles& roles, const Track& track) {
  KeyTable index;
  std::vector<Repeat> repeats;
  for (TrackCursor cursor(trace.types, track); cursor.next();) {
    const Event& event = cursor.event();
    if (event.duration == 0 || roles[event].has(trait::kNotWork) ||
        roles[event].onHost == Activity::kWait)
      continue;
    Repeat& repeat = itemFor(roles[event].label, index, repeats);
    if (!repeat.take(event)) continue;
    repeat.label = roles[event].label;
    ++repeat.count;
    repeat.total += event.duration;
  }
  const uint64_t most =
      std::min<uint64_t>(kMaxSteps, trace.hosts[track.host].eventCount / kMinEventsPerStep);
  std::erase_if(repeats, [&](const Repeat& r) { return r.count < kMinSteps || r.count > most; });
  sortBy(repeats, [](const Repeat& repeat) { return -repeat.total; });
  repeats.resize(std::min(repeats.size(), kNamesTried));
  return repeats;
}

std::vector<Occurrences> findOccurrences(const Trace& trace, const Roles& roles,
                                         Recurrence& candidate) {
  KeyTable index;
  for (Repeat& repeat : candidate.repeats) {
    index.indexOf(repeat.label);
    repeat.lastEnd = -kForever;
  }
  std::vector<Occurrences> all(candidate.repeats.size());
  uint32_t position = 0;
  for (TrackCursor cursor(trace.types, *candidate.track); cursor.next(); ++position) {
    const Event& event = cursor.event();
    const uint32_t at = index.find(roles[event].label);
    if (at != KeyTable::kAbsent && event.duration > 0 && candidate.repeats[at].take(event)) {
      all[at].push_back({event.id, position, event.start, event.end()});
    }
  }
  return all;
}

// Whether the runs between them hold about equally many events, and most of the track's.
bool isRegular(const Occurrences& occurrences, const Track& track) {
  std::vector<double> runs;
  std::vector<double> periodsMs;
  for (size_t i = 1; i < occurrences.size(); ++i) {
    periodsMs.push_back(toMillis(occurrences[i].start - occurrences[i - 1].start));
    runs.push_back(occurrences[i].position - occurrences[i - 1].position);
  }
  const double usual = median(runs);
  double regularRuns = 0;
  for (const double run : runs) regularRuns += std::fabs(run - usual) <= 0.2 * usual ? 1 : 0;
  return regularRuns >= 0.7 * static_cast<double>(runs.size()) &&
         (regularRuns + 1) * usual >= 0.5 * track.eventCount &&
         robustSpread(periodsMs) <= 0.6 * median(periodsMs);
}

// Whether `other` has one occurrence in each turn of `lead`, ahead of it.
bool leads(const Occurrences& other, const Occurrences& lead) {
  if (other.size() != lead.size()) return false;
  for (size_t i = 0; i < lead.size(); ++i) {
    if (other[i].position >= lead[i].position) return false;
    if (i > 0 && other[i].position <= lead[i - 1].position) return false;
  }
  return true;
}

// The last step has no next one to end it, so it ends with as many events as the one before.
Picos endOfLastStep(const Trace& trace, const Track& track, const Occurrences& starts) {
  const Occurrence& last = starts.back();
  uint32_t left = last.position - starts[starts.size() - 2].position;
  Picos end = last.end;
  for (TrackCursor cursor(trace.types, track, {last.start, kForever}); left > 0 && cursor.next();) {
    if (cursor.event().start < last.start) continue;
    end = std::max(end, cursor.event().end());
    --left;
  }
  return end;
}

HostSteps stepsFrom(const Trace& trace, const Roles& roles, const Track& track,
                    const Occurrences& starts) {
  HostSteps found{.source = StepSource::kInferred,
                  .homeTracks = {track.id},
                  .onDevice = roles[track].use != TrackUse::kThread};
  for (size_t i = 0; i < starts.size(); ++i) {
    const Picos end =
        i + 1 < starts.size() ? starts[i + 1].start : endOfLastStep(trace, track, starts);
    found.steps.push_back({.name = "step " + std::to_string(i),
                           .host = track.host,
                           .inferred = true,
                           .event = starts[i].id,
                           .span = {starts[i].start, end}});
  }
  return found;
}

// Each core of a TPU has its own line of programs, and may be most of a step ahead of the others.
void addOtherCores(const Trace& trace, const Roles& roles, HostId host, HostSteps& found) {
  const StringId label = roles[trace.event(found.steps[0].event)].label;
  const TrackId first = found.homeTracks[0];
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use != TrackUse::kModules || roles[track].device == kNoDevice) continue;
    std::vector<EventRef> runs;
    for (TrackCursor cursor(trace.types, track); cursor.next();) {
      if (roles[cursor.event()].label == label && cursor.event().duration > 0)
        runs.emplace_back(cursor.event());
    }
    if (id != first) found.homeTracks.push_back(id);
    for (size_t i = 0; i < runs.size(); ++i) {
      const StepIndex step = runs.size() == found.steps.size()
                                 ? static_cast<StepIndex>(i)
                                 : found.around({.start = runs[i].start + runs[i].duration / 2});
      if (step == kNoStep) continue;
      found.markers.add(runs[i].id, step);
      found.deviceSpans.push_back(
          {roles[track].device,
           step,
           {runs[i].start, i + 1 < runs.size() ? runs[i + 1].start : runs[i].end()}});
    }
  }
}

// Where gradients are summed over microbatches, a step runs from one update to the next.
Occurrences startsAfterUpdates(const Occurrences& microbatches,
                               const std::vector<Picos>& updateEnds) {
  Occurrences starts;
  size_t update = 0;
  for (const Occurrence& microbatch : microbatches) {
    const size_t before = update;
    while (update < updateEnds.size() && updateEnds[update] <= microbatch.start) ++update;
    if (update < updateEnds.size() && (starts.empty() || update != before))
      starts.push_back(microbatch);
  }
  // The recording may begin in the middle of one.
  const auto length = [&](size_t i) { return starts[i + 1].position - starts[i].position; };
  if (starts.size() > 2 && 5 * length(0) < 4 * length(1)) starts.erase(starts.begin());
  return starts;
}

bool hasOnlyRuntimeCalls(const Trace& trace, const Roles& roles, const Track& track) {
  if ((roles[track].traits & trait::kCorrelated) == 0) return false;
  for (TrackCursor cursor(trace.types, track); cursor.next();) {
    if (!roles[cursor.event()].has(trait::kCorrelated | trait::kNotWork)) return false;
  }
  return true;
}

// Threads that take requests from one queue each get a different number. Replicas keep in step.
bool servesRequests(const Roles& roles, const std::vector<Recurrence>& candidates) {
  const Recurrence& first = candidates[0];
  if (roles[*first.track].use != TrackUse::kThread) return false;
  return std::any_of(candidates.begin(), candidates.end(), [&](const Recurrence& other) {
    const Repeat& own = first.repeats[0];
    const Repeat& theirs = other.repeats[0];
    return theirs.label == own.label && 4 * theirs.total > own.total &&
           std::max(theirs.count, own.count) > std::min(theirs.count, own.count) + 1;
  });
}

// The busiest stream may be that of the collectives, of which each step has many.
HostSteps stepsBetweenUpdates(const Trace& trace, const Roles& roles,
                              const std::vector<Recurrence>& candidates) {
  const Track* fullest = candidates[0].track;
  if (roles[*fullest].use != TrackUse::kStream) return {};
  for (const auto& [track, repeats] : candidates) {
    if (roles[*track].use == TrackUse::kStream && track->eventCount > fullest->eventCount)
      fullest = track;
  }
  const Occurrences starts = kernelsAfterUpdates(trace, roles, *fullest);
  const bool isLoop = starts.size() >= kMinSteps && isRegular(starts, *fullest);
  return isLoop ? stepsFrom(trace, roles, *fullest, starts) : HostSteps();
}

}  // namespace

HostSteps inferSteps(const Trace& trace, const Roles& roles, HostId host) {
  const HostRole& role = roles.host(host);
  std::vector<Recurrence> candidates;
  for (const TrackId id : role.tracks) {
    const Track& track = trace.tracks()[id];
    const TrackUse use = roles[track].use;
    if (use == TrackUse::kNone || track.kind != TrackKind::kSlices) continue;
    // A thread of nothing but calls into a runtime shows its layers too.
    if (use == TrackUse::kThread && hasOnlyRuntimeCalls(trace, roles, track)) continue;
    // Where the program's own threads are known, the others only do their errands.
    if (use == TrackUse::kThread &&
        (role.threadTraits & ~roles[track].traits & trait::kPythonFrame) != 0 &&
        (roles[track].traits & (trait::kTorchOp | trait::kAnnotation)) == 0)
      continue;
    // Where the code that launched them shows no loop, what repeats among the kernels is layers.
    if (use == TrackUse::kStream &&
        (role.threadTraits & (trait::kTorchOp | trait::kPythonFrame)) != 0)
      continue;
    std::vector<Repeat> repeats = findRepeats(trace, roles, track);
    if (!repeats.empty()) candidates.push_back({&track, std::move(repeats)});
  }
  // Streams and worker pools repeat too, but the program's own loop says it better.
  sortBy(candidates, [&](const Recurrence& candidate) {
    const TrackRole& track = roles[*candidate.track];
    const bool worker = track.use == TrackUse::kStream ||
                        (track.traits & (trait::kRegionStart | trait::kIterator)) != 0;
    return -static_cast<double>(candidate.repeats[0].total) * (worker ? 1e-3 : 1);
  });
  if (candidates.empty() || servesRequests(roles, candidates)) return {};
  if (HostSteps found = stepsBetweenUpdates(trace, roles, candidates); !found.steps.empty())
    return found;
  candidates.resize(std::min(candidates.size(), kTracksTried));

  for (Recurrence& candidate : candidates) {
    const std::vector<Occurrences> all = findOccurrences(trace, roles, candidate);
    for (const Occurrences& occurrences : all) {
      if (!isRegular(occurrences, *candidate.track)) continue;
      const Occurrences* first = &occurrences;
      for (const Occurrences& other : all) {
        if (leads(other, *first)) first = &other;
      }
      const Track& track = *candidate.track;
      // A loop that writes summaries is no loop of steps.
      if (means(trace.name(trace.event(occurrences[0].id)), Meaning::kLogging)) return {};
      if (roles[track].use == TrackUse::kStream && isPrelude(trace, roles, track, *first)) continue;
      const LoopEvidence evidence = weighLoop(trace, roles, track, *first);
      if (evidence.verdict == LoopEvidence::kUnlike) continue;
      if (evidence.verdict == LoopEvidence::kLayers) return {};
      if (evidence.verdict == LoopEvidence::kMicrobatches) {
        const Occurrences starts = startsAfterUpdates(*first, evidence.updateEnds);
        return starts.size() < 2 ? HostSteps() : stepsFrom(trace, roles, track, starts);
      }
      HostSteps found = stepsFrom(trace, roles, track, *first);
      if (roles[track].use == TrackUse::kModules) addOtherCores(trace, roles, host, found);
      return found;
    }
  }
  return {};
}

}  // namespace tracelane
