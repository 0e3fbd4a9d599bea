#include "core/model/steps/membership.h"

#include <algorithm>
#include <utility>

#include "core/base/ordering.h"
#include "core/base/time_slice.h"
#include "core/model/links/link_keys.h"
#include "core/model/roles.h"
#include "core/model/steps/queued_runs.h"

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
      if (role.has(here & trait::kCorrelated)) add(launchKey(trace, track, event, role), event.id);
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

  // Starts must not decrease from call to call. Work that starts as one span ends is in the next.
  EventId around(const Event& event) {
    const Picos time = event.start + (event.duration > 0 ? 1 : 0);
    while (more_ && cursor_.event().end() < time) more_ = cursor_.next();
    return more_ && cursor_.event().start <= event.start ? cursor_.event().id : kNoEvent;
  }

 private:
  TrackCursor cursor_;
  bool more_;
};

}  // namespace

class Membership::Assigner {
 public:
  Assigner(const Trace& trace, const Roles& roles, HostId host, const HostSteps& steps)
      : trace_(trace),
        roles_(roles),
        steps_(steps),
        tracks_(roles.host(host).tracks),
        launchesForSteps_(!steps.onDevice &&
                          (roles.host(host).threadTraits & trait::kConsumer) == 0),
        sources_(findSources(trace, roles, host)) {
    for (const TrackId id : roles.host(host).tracks) {
      const Track& track = trace.tracks()[id];
      const TrackUse use = roles[track].use;
      if ((use == TrackUse::kSteps && steps.isHome(id)) || use == TrackUse::kModules) {
        guides_.push_back(&track);
      }
    }
  }

  void run(PagedArray<uint32_t>& cells) {
    for (; nextTrack_ < tracks_.size(); ++nextTrack_) {
      const Track& track = trace_.tracks()[tracks_[nextTrack_]];
      if (!takesPart(roles_, track)) continue;
      if (!walk_) startWalk(track);
      repeatWithPauses([&] { return visitNext(track, *walk_, cells); });
      walk_.reset();
    }
  }

 private:
  struct Walk {
    NestingCursor cursor;
    bool home;
    bool device;
    // The cells of the events around the current one.
    std::vector<uint32_t> open;
    std::optional<GuideLine> guide;
    uint32_t region = 0;
  };

  void startWalk(const Track& track) {
    walk_ = {NestingCursor(trace_.types, track), steps_.isHome(track.id),
             roles_[track].use != TrackUse::kThread, std::vector<uint32_t>(track.rows.size() + 1)};
    if (const Track* line = guideOf(track)) walk_->guide.emplace(trace_, *line);
  }

  bool visitNext(const Track& track, Walk& walk, PagedArray<uint32_t>& cells) {
    if (!walk.cursor.next()) return false;
    const Event& event = walk.cursor.event();
    const Role& role = roles_[event];
    const size_t depth = walk.cursor.depth();
    const uint32_t outer = depth > 0 ? walk.open[depth - 1] : 0;
    const bool fileGroups = steps_.groups.size() > 0;
    // Steps read off a device say nothing about when the host queued their work.
    const bool followsLinks = !(walk.device && steps_.onDevice);

    uint32_t cell = 0;
    if (walk.home && (walk.device || role.has(trait::kAnyMarker)))
      cell = linked(steps_.markers.find(event.id));
    if (cell == 0 && (outer & (kFollows | kLinked)) == kLinked &&
        !(walk.device && role.has(trait::kCorrelated)))
      cell = outer;
    if (cell == 0 && fileGroups && role.group != nullptr)
      cell = linked(steps_.groups.find(idBits(trace_, event, role.group)));
    if (cell == 0 && followsLinks) cell = follow(sourceOf(track, event, role, walk.device));
    if (cell == 0 && (outer & kFollows) != 0) cell = outer;
    if (cell == 0) cell = walk.region;
    if (cell == 0 && walk.guide && !fileGroups) cell = follow(walk.guide->around(event));
    // A thread that launches work, as that of a backward pass does, works for the step of that
    // time.
    if (cell == 0)
      cell = byTime(
          event, walk.home || (!walk.device && launchesForSteps_ && role.has(trait::kCorrelated)));

    if (role.has(trait::kRegionStart)) walk.region = (cell & kFollows) != 0 ? cell : 0;
    if (role.has(trait::kRegionStop)) walk.region = 0;
    cells.edit(event.id) = walk.open[depth] = cell;
    return true;
  }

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

  [[nodiscard]] EventId sourceOf(const Track& track, const Event& event, const Role& role,
                                 bool device) const {
    if (device && role.has(trait::kCorrelated))
      return sources_.find(launchKey(trace_, track, event, role));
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
  const std::vector<TrackId>& tracks_;
  // False where the writer links threads itself, so that an unlinked one is in the background.
  bool launchesForSteps_;
  KeyTable sources_;
  size_t nextTrack_ = 0;
  std::optional<Walk> walk_;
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
    for (; (cells_[at] & kFollows) != 0; at = std::exchange(cells_.edit(at), 0) & ~kFollows) {
      path.push_back(at);
    }
    const uint32_t cell = cells_[at];
    for (const EventId passed : path) cells_.edit(passed) = cell;
    path.clear();
    return ++id < end;
  });
}

Membership::Membership(EventId idCount) : cells_(idCount) {}
Membership::~Membership() = default;

void Membership::assign(const Trace& trace, const Roles& roles, HostId host,
                        const HostSteps& steps) {
  if (steps.steps.empty()) return;
  std::unique_ptr<Assigner>& assigner = paused_[host];
  if (!assigner) assigner = std::make_unique<Assigner>(trace, roles, host, steps);
  assigner->run(cells_);
  paused_.erase(host);
  for (const TrackId id : roles.host(host).tracks) resolve(trace.tracks()[id]);
  matchQueuedRuns(trace, roles, *this, host, steps, [&](EventId id, StepIndex step) {
    cells_.edit(id) = step == kNoStep ? 0 : (step + 1) | kLinked;
  });
}

void Membership::dropPausedWork() { paused_.clear(); }

}  // namespace tracelane
