#include "core/model/steps/membership.h"

#include <algorithm>
#include <utility>

#include "core/base/ordering.h"
#include "core/model/links/link_keys.h"
#include "core/model/roles.h"

namespace tracelane {
namespace {

// Stands for several sources of one key. None of them can be told to be the cause.
constexpr EventId kAmbiguous = kNoEvent;

bool takesPart(const Roles& roles, const Track& track) {
  return roles[track].use != TrackUse::kNone && track.kind != TrackKind::kUntimed;
}

KeyTable findSources(const Trace& trace, const Roles& roles, HostId host) {
  const HostRole& hostRole = roles.host(host);
  Traits wanted = trait::kProducer;
  if ((hostRole.streamTraits & trait::kCorrelated) != 0) wanted |= trait::kCorrelated;
  if ((hostRole.threadTraits & trait::kGetNext) != 0) wanted |= trait::kExecutor;
  size_t count = 0;
  for (const TrackId id : hostRole.tracks) count += roles[trace.tracks()[id]].linkSourceCount;

  KeyTable sources(count + count / 16);
  const auto add = [&](uint64_t key, EventId id) {
    if (uint32_t* known = sources.slot(key)) {
      *known = kAmbiguous;
    } else {
      sources.add(key, id);
    }
  };
  for (const TrackId id : hostRole.tracks) {
    const Track& track = trace.tracks()[id];
    const Traits here = roles[track].use == TrackUse::kThread ? wanted : trait::kProducer;
    if (!takesPart(roles, track)) continue;
    forEachWith(trace, roles, track, here, [&](const Event& event) {
      const Role& role = roles[event];
      if (role.has(trait::kProducer)) add(producerKey(trace, event, role), event.id);
      if (role.has(here & trait::kCorrelated)) add(launchKey(trace, event, role), event.id);
      if (role.has(here & trait::kExecutor)) {
        const uint64_t key = iterationKey(trace, event);
        if (sources.slot(key) == nullptr) sources.add(key, event.id);
      }
    });
  }
  return sources;
}

// A device's line of steps or of programs, read alongside one of its other lines.
class GuideLine {
 public:
  GuideLine(const Trace& trace, const Track& track)
      : cursor_(trace.types, track), more_(cursor_.next()) {}

  // Times must not decrease from call to call.
  EventId at(Picos time) {
    while (more_ && cursor_.event().end() < time) more_ = cursor_.next();
    return more_ && cursor_.event().start <= time ? cursor_.event().id : kNoEvent;
  }

 private:
  TrackCursor cursor_;
  bool more_;
};

}  // namespace

class Membership::Assigner {
 public:
  Assigner(const Trace& trace, const Roles& roles, HostId host, const HostSteps& steps)
      : trace_(trace), roles_(roles), steps_(steps), sources_(findSources(trace, roles, host)) {
    for (const TrackId id : roles.host(host).tracks) {
      const Track& track = trace.tracks()[id];
      const TrackUse use = roles[track].use;
      if ((use == TrackUse::kSteps && steps.isHome(id)) || use == TrackUse::kModules) {
        guides_.push_back(&track);
      }
    }
  }

  void walk(const Track& track, std::vector<uint32_t>& cells) {
    const TrackUse use = roles_[track].use;
    const bool home = steps_.isHome(track.id);
    const bool device = use != TrackUse::kThread;
    // Steps read off a device say nothing about when the host queued their work.
    const bool followsLinks = !(device && steps_.onDevice);
    const bool fileGroups = steps_.groups.size() > 0;
    std::optional<GuideLine> guide;
    if (const Track* line = guideOf(track)) guide.emplace(trace_, *line);

    std::vector<uint32_t> open(track.rows.size() + 1);
    uint32_t region = 0;
    NestingCursor cursor(trace_.types, track);
    repeatInBatches([&] {
      if (!cursor.next()) return false;
      const Event& event = cursor.event();
      const Role& role = roles_[event];
      const size_t depth = cursor.depth();
      const uint32_t outer = depth > 0 ? open[depth - 1] : 0;
      uint32_t cell = 0;
      if (home && (device || role.has(trait::kAnyMarker)))
        cell = linked(steps_.markers.find(event.id));
      if (cell == 0 && (outer & (kFollows | kLinked)) == kLinked) cell = outer;
      if (cell == 0 && fileGroups && role.group != nullptr) {
        cell = linked(steps_.groups.find(idBits(trace_, event, role.group)));
      }
      if (cell == 0 && followsLinks) cell = follow(sourceOf(event, role, device));
      if (cell == 0 && (outer & kFollows) != 0) cell = outer;
      if (cell == 0) cell = region;
      if (cell == 0 && guide && !fileGroups) cell = follow(guide->at(event.start));
      if (cell == 0) cell = byTime(event, home);
      if (role.has(trait::kRegionStart)) region = (cell & kFollows) != 0 ? cell : 0;
      if (role.has(trait::kRegionStop)) region = 0;
      cells[event.id] = open[depth] = cell;
      return true;
    });
  }

 private:
  static uint32_t linked(StepIndex step) { return step == kNoStep ? 0 : (step + 1) | kLinked; }
  static uint32_t follow(EventId id) { return id == kNoEvent ? 0 : id | kFollows; }

  [[nodiscard]] const Track* guideOf(const Track& track) const {
    if (roles_[track].use == TrackUse::kThread || steps_.isHome(track.id)) return nullptr;
    const Track* best = nullptr;
    for (const Track* guide : guides_) {
      if (guide->process != track.process || guide == &track) continue;
      if (best == nullptr || roles_[*guide].use == TrackUse::kSteps) best = guide;
    }
    return best;
  }

  [[nodiscard]] EventId sourceOf(const Event& event, const Role& role, bool device) const {
    if (device && role.has(trait::kCorrelated))
      return sources_.find(launchKey(trace_, event, role));
    if (role.has(trait::kConsumer)) return sources_.find(consumerKey(trace_, event, role));
    return role.has(trait::kGetNext) ? sources_.find(iterationKey(trace_, event)) : kNoEvent;
  }

  uint32_t byTime(const Event& event, bool home) {
    // Most events lie well inside the step of the one before.
    if (!(event.start >= recent_.start && event.end() < recent_.end)) {
      recentStep_ = steps_.around(event);
      recent_ = recentStep_ == kNoStep ? TimeRange{0, 0} : steps_.steps[recentStep_].span;
    }
    return home ? linked(recentStep_) : recentStep_ + 1;
  }

  const Trace& trace_;
  const Roles& roles_;
  const HostSteps& steps_;
  KeyTable sources_;
  std::vector<const Track*> guides_;
  TimeRange recent_{0, 0};
  StepIndex recentStep_ = kNoStep;
};

void Membership::resolve(const Track& track) {
  std::vector<EventId> path;
  EventId id = track.firstIdOfRow[0];
  const EventId end = id + track.eventCount;
  repeatInBatches([&] {
    EventId at = id;
    // Clearing each cell on the way ends a cycle of links.
    for (; (cells_[at] & kFollows) != 0; at = std::exchange(cells_[at], 0) & ~kFollows) {
      path.push_back(at);
    }
    for (const EventId passed : path) cells_[passed] = cells_[at];
    path.clear();
    return ++id < end;
  });
}

void Membership::setWindows(const Trace& trace, const Roles& roles, HostId host,
                            HostSteps& steps) const {
  for (Step& step : steps.steps) step.window = step.reach = step.span;
  const bool hasStreams = roles.host(host).hasStreams;
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    const bool stream = roles[track].use == TrackUse::kStream;
    if (hasStreams ? !stream : (roles[track].traits & trait::kHloOp) == 0) continue;
    const auto isWork = [&](TypeId type) {
      const Role& role = roles.ofType(type);
      return stream ? !role.has(trait::kNotWork) : role.has(trait::kHloOp);
    };
    forEachOfTypes(trace, track, isWork, [&](const Event& event) {
      if (!isLinked(event.id)) return;
      TimeRange& range = steps.steps[step(event.id)].reach;
      range = {std::min(range.start, event.start), std::max(range.end, event.end())};
    });
  }
  if (steps.onDevice) return;

  std::vector<TimeRange> work(steps.steps.size());
  std::vector<double> ratios;
  Picos previousEnd = -kForever;
  for (size_t i = 0; i < work.size(); ++i) {
    const TimeRange span = steps.steps[i].span;
    const Picos start = std::max(span.start, previousEnd);
    work[i] = {start, std::max(start, steps.steps[i].reach.end)};
    previousEnd = work[i].end;
    ratios.push_back(toMillis(work[i].duration()) / std::max(1e-9, toMillis(span.duration())));
  }
  constexpr double kFarAhead = 1.5;
  if (median(ratios) < kFarAhead) return;
  for (size_t i = 0; i < work.size(); ++i) steps.steps[i].window = work[i];
}

void Membership::assign(const Trace& trace, const Roles& roles, HostId host, HostSteps& steps) {
  if (steps.steps.empty()) return;
  const std::vector<TrackId>& tracks = roles.host(host).tracks;
  {
    Assigner assigner(trace, roles, host, steps);
    for (const TrackId id : tracks) {
      if (takesPart(roles, trace.tracks()[id])) assigner.walk(trace.tracks()[id], cells_);
    }
  }
  for (const TrackId id : tracks) resolve(trace.tracks()[id]);
  setWindows(trace, roles, host, steps);
}

}  // namespace tracelane
