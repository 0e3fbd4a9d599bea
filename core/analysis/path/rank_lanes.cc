#include "core/analysis/path/rank_lanes.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/links/link_keys.h"

namespace tracelane {

Moment Lane::momentAt(const StepGraph& graph, Picos time) const {
  const Picos* times = graph.times.data();
  return static_cast<Moment>(std::upper_bound(times + entry + 1, times + exit + 1, time) - times) -
         1;
}

const StreamWork* StreamLane::launchedBefore(Picos time) const {
  const auto after =
      std::partition_point(work.begin(), work.end(),
                           [time](const StreamWork& piece) { return piece.launchedAt < time; });
  return after == work.begin() ? nullptr : &after[-1];
}

// Cuts a thread wherever an event starts or ends, and gives each piece to the innermost event.
class RankLanes::ThreadReader {
 public:
  ThreadReader(RankLanes& rank, const Track& track, bool isHome)
      : rank_(rank),
        graph_(rank.graph),
        track_(track),
        reasons_(rank.sources_, track),
        isHome_(isHome),
        range_(isHome ? rank.onHost_ : rank.reach_),
        freeSince_(-kForever),
        earlier_(rank.step.event) {}

  // Nothing for a thread that the step does not wait for.
  std::optional<Lane> read() {
    if (isHome_) begin(range_.start);
    TrackCursor cursor(rank_.trace.types, track_, range_);
    repeatInBatches([&] {
      if (!cursor.next()) return false;
      visit(cursor.event());
      return true;
    });
    closeUntil(kForever);
    if (!lane_) return {};
    if (isHome_) cutAt(range_.end);
    lane_->exit = last();
    // With nothing before it, it is taken to have worked like this in the step before.
    if (!isHome_ && freeSince_ == -kForever) {
      graph_.times[lane_->entry] =
          std::min(graph_.times[lane_->entry], graph_.times[last()] - rank_.step.period);
      graph_.links[lane_->firstLink].time = graph_.between(lane_->entry, lane_->entry + 1);
    }
    graph_.carries.push_back({lane_->entry, lane_->exit, earlier_, isHome_});
    return lane_;
  }

 private:
  static constexpr size_t kNoCall = SIZE_MAX;
  struct Open : OpenEvent {
    EventId event;
    ScopeIndex scope;
    size_t call = kNoCall;
    bool isLeaf = true;
  };

  [[nodiscard]] Moment last() const { return static_cast<Moment>(graph_.times.size() - 1); }

  void begin(Picos time) {
    const Moment entry = graph_.addMoment(time);
    lane_ = {&track_, entry, entry, static_cast<LinkIndex>(graph_.links.size())};
  }

  void addPiece(Picos end, bool closes) {
    Link link{last(), last() + 1, end - graph_.times.back(), rank_.step.event};
    if (!open_.empty()) {
      const Open& inner = open_.back();
      link.event = inner.event;
      link.scope = inner.scope;
      link.reason = closes && inner.isLeaf ? inner.asLeaf : inner.reason;
    }
    graph_.addMoment(end);
    graph_.addLink(link);
  }

  void cutAt(Picos time, bool closes = false) {
    if (time > graph_.times.back()) addPiece(time, closes);
  }

  void closeUntil(Picos time) {
    for (; !open_.empty() && open_.back().end <= time; open_.pop_back()) {
      cutAt(open_.back().end, true);
      if (open_.back().call == kNoCall) continue;
      RuntimeCall& call = rank_.calls[open_.back().call];
      call.end = last();
      if (call.end != call.start) call.lastLink = lane_->linkFrom(call.end - 1);
    }
  }

  void visit(const Event& event) {
    const Role& role = rank_.roles[event];
    const bool isCall = role.has(trait::kCorrelated) && event.start >= range_.start;
    if (role.has(trait::kNotWork) || (event.duration == 0 && !isCall)) return;
    if (isHome_ && (event.start >= range_.end || (event.end() <= range_.start && !isCall))) return;
    closeUntil(event.start);
    // A collective is one piece, which other ranks end.
    if (!open_.empty() && open_.back().reason == reason::kHostCollective && !isCall) return;
    Open opened{reasons_.open(event, open_.empty() ? nullptr : &open_.back()), event.id};
    if (!isHome_ && opened.reason == reason::kUnrecorded) return;
    if (!isHome_ && !rank_.isOwn(event)) {
      if (!lane_ && event.end() > freeSince_) {
        freeSince_ = event.end();
        earlier_ = event.id;
      }
      return;
    }
    if (!lane_) {
      begin(freeSince_ == -kForever ? event.start : std::min(freeSince_, event.start));
      addPiece(event.start, false);
    }
    cutAt(event.start);

    const ScopeIndex around = open_.empty() ? kNoScope : open_.back().scope;
    opened.end = std::min(opened.end, !open_.empty() ? open_.back().end
                                      : isHome_      ? range_.end
                                                     : kForever);
    opened.scope = static_cast<ScopeIndex>(graph_.scopes.size());
    graph_.scopes.push_back({around, event.type, false});
    if (role.has(trait::kOptimizer)) rank_.updateStarts.push_back(event.start);
    if (isCall) {
      opened.call = rank_.calls.size();
      rank_.calls.push_back(
          {event, launchKey(rank_.trace, track_, event, role), last(), last(), kNoLink, around});
    }
    if (!open_.empty()) open_.back().isLeaf = false;
    open_.push_back(opened);
  }

  RankLanes& rank_;
  StepGraph& graph_;
  const Track& track_;
  ThreadReasons reasons_;
  bool isHome_;
  TimeRange range_;
  // The end of its work for earlier steps.
  Picos freeSince_;
  EventId earlier_;
  std::optional<Lane> lane_;
  std::vector<Open> open_;
};

RankLanes::RankLanes(StepGraph& stepGraph, RunModel& model, const Step& ownStep, StepIndex index)
    : graph(stepGraph),
      trace(model.trace()),
      roles(model.roles()),
      step(ownStep),
      markerEnd(step.span.end),
      sources_{trace, roles, model.membership(step.host), model.steps(step.host),
               model.tallies(step.host)},
      index_(index),
      onHost_{step.span.start, step.hasNext ? (&step)[1].span.start : step.span.end},
      reach_{std::min(step.reach.start, onHost_.start), std::max(step.reach.end, onHost_.end)} {
  const std::vector<TrackId>& tracks = roles.host(step.host).tracks;
  const Track* homeTrack = findHome();
  for (const TrackId id : tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use != TrackUse::kThread || track.kind != TrackKind::kSlices ||
        sources_.steps.onDevice)
      continue;
    const std::optional<Lane> lane = ThreadReader(*this, track, &track == homeTrack).read();
    if (&track == homeTrack) {
      home = lane;
    } else if (lane) {
      helpers.push_back(*lane);
    }
  }
  sortWith(calls, [](const RuntimeCall& a, const RuntimeCall& b) {
    return a.event.start < b.event.start;
  });
  for (uint32_t i = 0; i < calls.size(); ++i) callIndex_.add(calls[i].key, i);
  const auto forEachStream = [&](void (RankLanes::*read)(const Track&)) {
    for (const TrackId id : tracks) {
      const Track& track = trace.tracks()[id];
      if (roles[track].use == TrackUse::kStream && track.kind == TrackKind::kSlices)
        (this->*read)(track);
    }
  };
  forEachStream(&RankLanes::readStream);
  forEachStream(&RankLanes::readWaitRecords);
}

const RuntimeCall* RankLanes::callOf(uint64_t key) const {
  const uint32_t index = callIndex_.find(key);
  return index == KeyTable::kAbsent ? nullptr : &calls[index];
}

bool RankLanes::isOwn(const Event& event) const {
  if (index_ == kNoStep) return true;
  const StepIndex of = sources_.membership.step(event.id);
  return of == index_ || (of == kNoStep && event.start >= markerEnd && event.end() <= onHost_.end);
}

// Without a marker on a thread, the one that runs the most.
const Track* RankLanes::findHome() const {
  if (index_ != kNoStep) {
    const Track& marked = trace.tracks()[trace.locate(step.event).track];
    if (roles[marked].use == TrackUse::kThread) return &marked;
  }
  const Track* most = nullptr;
  const auto weight = [&](const Track& track) {
    return std::tuple((roles[track].traits & trait::kAnnotation) != 0,
                      (roles[track].traits & (trait::kTorchOp | trait::kCorrelated)) != 0,
                      track.eventCount);
  };
  for (const TrackId id : roles.host(step.host).tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use == TrackUse::kThread && track.kind == TrackKind::kSlices &&
        (most == nullptr || weight(track) > weight(*most)))
      most = &track;
  }
  return most;
}

void RankLanes::readStream(const Track& track) {
  const auto activities = sources_.tallies.streamActivities.find(track.id);
  if (activities == sources_.tallies.streamActivities.end()) return;
  StreamLane lane{{&track, static_cast<Moment>(graph.times.size()), 0,
                   static_cast<LinkIndex>(graph.links.size())},
                  roles[track].device};
  // Cores that each have their own steps are laid over one another.
  Picos shift = 0;
  for (const DeviceSpan& own : sources_.steps.deviceSpans) {
    if (sources_.steps.onDevice && own.step == index_ && own.device == lane.device)
      shift = step.window.start - own.span.start;
  }
  std::optional<EventRef> earlier;
  // What was launched after the marker's end runs beyond the step's reach.
  const TimeRange range{
      reach_.start - std::abs(shift),
      reach_.end + std::max(std::abs(shift), onHost_.end > markerEnd ? step.period : 0)};
  TrackCursor cursor(trace.types, track, range);
  repeatInBatches([&] {
    if (!cursor.next()) return false;
    const Event& event = cursor.event();
    const reason::Reason reason =
        reasonOnDevice(activities->second[event.id - track.firstIdOfRow[0]]);
    if (reason == reason::kUnrecorded) return true;
    const Role& role = roles[event];
    const uint32_t at = role.has(trait::kCorrelated)
                            ? callIndex_.find(launchKey(trace, track, event, role))
                            : KeyTable::kAbsent;
    RuntimeCall* call = at == KeyTable::kAbsent ? nullptr : &calls[at];
    const bool isLeftOver = index_ != kNoStep && !sources_.steps.onDevice &&
                            !sources_.membership.isLinked(event.id) &&
                            event.end() <= step.window.start;
    if (call == nullptr && (isLeftOver || !isOwn(event))) {
      if (lane.work.empty() && (!earlier || event.end() > earlier->end())) earlier = event;
      return true;
    }
    if (lane.work.empty())
      graph.addMoment(std::min(event.start, earlier ? earlier->end() : kForever) + shift);
    // Of work that overlaps, the later counts from the end of the earlier.
    const Moment start = graph.addMoment(std::max(graph.times.back(), event.start + shift));
    graph.addMoment(std::max(graph.times.back(), event.end() + shift));
    const auto scope = static_cast<ScopeIndex>(graph.scopes.size());
    graph.scopes.push_back({call != nullptr ? call->around : kNoScope, event.type, true});
    graph.addLink(
        {start - 1, start, graph.between(start - 1, start), event.id, kNoScope, Tie::kKernelGap});
    graph.addLink({start, start + 1, graph.between(start, start + 1), event.id, scope,
                   Tie::kOwnTime, reason});
    const Picos launchedAt = call != nullptr ? call->event.start : event.start;
    lane.work.push_back(
        {start, call,
         lane.work.empty() ? launchedAt : std::max(launchedAt, lane.work.back().launchedAt)});
    if (call != nullptr && call->work == kNoMoment) call->work = start;
    return true;
  });
  if (lane.work.empty()) return;
  lane.exit = lane.work.back().start + 1;
  if (!earlier) {
    graph.times[lane.entry] =
        std::min(graph.times[lane.entry], graph.times[lane.exit] - step.period);
    graph.links[lane.firstLink].time = graph.between(lane.entry, lane.entry + 1);
  }
  graph.carries.push_back({lane.entry, lane.exit, earlier ? earlier->id : step.event, false});
  streams.push_back(std::move(lane));
}

const StreamLane* RankLanes::streamNamed(const Track& beside, ArgValue id) const {
  const std::string key = id.toString();
  for (const StreamLane& stream : streams) {
    if (stream.track->process == beside.process && stream.track->key == key) return &stream;
  }
  return nullptr;
}

void RankLanes::readWaitRecords(const Track& track) {
  if ((roles[track].traits & trait::kNotWork) == 0) return;
  forEachEvent(trace.types, track, onHost_, [&](const Event& event) {
    const Role& role = roles[event];
    if (!role.has(trait::kNotWork) || role.correlation == nullptr) return;
    WaitRecord record{launchKey(trace, track, event, role),
                      streamNamed(track, fieldOf(trace, event, Field::kWaitingStream)),
                      streamNamed(track, fieldOf(trace, event, Field::kAwaitedStream))};
    if (const auto mark = fieldOf(trace, event, Field::kAwaitedMark).integer()) {
      // Keys keep the distances between ids.
      record.markKey =
          record.callKey - idBits(trace, event, role.correlation) + static_cast<uint64_t>(*mark);
    }
    waitRecords.push_back(record);
  });
}

}  // namespace tracelane
