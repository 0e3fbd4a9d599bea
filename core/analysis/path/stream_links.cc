#include <algorithm>

#include "core/analysis/path/rank_links.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

// What a profile is taken to show where it has no example, and the most that one is believed.
constexpr Picos kUsualLaunchDelay = 5 * kPicosPerMicro;
constexpr Picos kLongestUsualLaunchDelay = 20 * kPicosPerMicro;
constexpr Picos kUsualGap = kPicosPerMicro;
constexpr Picos kLongestUsualGap = 10 * kPicosPerMicro;
// Work that starts this much later than usual has waited for something else.
constexpr Picos kLeastWait = 5 * kPicosPerMicro;
constexpr Picos kLongestHandOver = 50 * kPicosPerMicro;
constexpr Picos kLongestExplainedDelay = 200 * kPicosPerMicro;

Picos usualOf(const std::vector<double>& times, Picos otherwise, Picos most) {
  return times.empty() ? otherwise : std::min<Picos>(most, std::llround(median(times)));
}

class StreamLinker {
 public:
  explicit StreamLinker(RankLanes& rank) : rank_(rank), graph_(rank.graph), ends_(rank) {
    std::vector<double> delays;
    std::vector<double> gaps;
    for (const StreamLane& stream : rank.streams) {
      for (const StreamWork& work : stream.work) {
        const Moment launch = launchOf(work);
        if (launch == kNoMoment ||
            graph_.between(launch, work.start - 1) > kLongestUsualLaunchDelay) {
          gaps.push_back(static_cast<double>(graph_.between(work.start - 1, work.start)));
        } else if (graph_.between(work.start - 1, launch) > kLongestUsualLaunchDelay) {
          delays.push_back(static_cast<double>(graph_.between(launch, work.start)));
        }
      }
    }
    launchDelay_ = std::max<Picos>(0, usualOf(delays, kUsualLaunchDelay, kLongestUsualLaunchDelay));
    gap_ = usualOf(gaps, kUsualGap, kLongestUsualGap);
    findWaits();
    for (const TrackId id : rank.roles.host(rank.step.host).tracks) {
      const Track& track = rank.trace.tracks()[id];
      const TrackRole& role = rank.roles[track];
      if (role.use == TrackUse::kThread && (role.traits & trait::kCopyCall) != 0 &&
          copyingThreads_.size() < kMostLanesAwaited)
        copyingThreads_.push_back(&track);
    }
  }

  void link() {
    for (const StreamLane& stream : rank_.streams) {
      const StreamWork* work = stream.work.data();
      repeatInBatches([&] {
        linkStart(stream, *work);
        return ++work != stream.work.data() + stream.work.size();
      });
    }
  }

 private:
  // Work may start before its launch returns, as a graph's or a blocking copy's does.
  [[nodiscard]] Moment launchOf(const StreamWork& work) const {
    if (work.call == nullptr) return kNoMoment;
    return graph_.between(work.call->end, work.start) >= 0 && !isBlocking(*work.call)
               ? work.call->end
               : work.call->start;
  }

  [[nodiscard]] bool isBlocking(const RuntimeCall& call) const {
    return rank_.roles[call.event].onHost == Activity::kSync;
  }

  void await(Moment start, const StreamLane& stream, Picos launchedBefore) {
    const StreamWork* last = stream.launchedBefore(launchedBefore);
    if (last != nullptr && graph_.between(last->start + 1, start) >= 0)
      awaited_.add(start, last->start + 1);
  }

  // Without a record, a wait is taken to hold back the next launch until all other streams are done
  // with what they had been given, where they were in fact done by then.
  void findWaits() {
    if (rank_.streams.size() < 2) return;
    KeyTable recorded;
    for (const WaitRecord& record : rank_.waitRecords) {
      const RuntimeCall* call = rank_.callOf(record.callKey);
      if (call == nullptr || !record.markKey) continue;
      recorded.add(record.callKey, 0);
      const RuntimeCall* mark = rank_.callOf(*record.markKey);
      if (mark == nullptr || record.waiting == nullptr || record.awaited == nullptr) continue;
      const StreamWork* before = record.waiting->launchedBefore(call->event.start);
      const StreamWork* held = before == nullptr ? record.waiting->work.data() : before + 1;
      if (held <= &record.waiting->work.back())
        await(held->start, *record.awaited, mark->event.start);
    }

    std::vector<Picos> waits = rank_.updateStarts;
    KeyTable waitsByType;
    for (const RuntimeCall& call : rank_.calls) {
      if (waitsByType.slot(call.event.type) == nullptr)
        waitsByType.add(call.event.type,
                        means(rank_.trace.name(call.event), Meaning::kStreamWaitCall) ? 1 : 0);
      if (waitsByType.find(call.event.type) == 1 && recorded.slot(call.key) == nullptr)
        waits.push_back(call.event.start);
    }
    std::sort(waits.begin(), waits.end());
    auto nextWait = waits.begin();
    for (const RuntimeCall& call : rank_.calls) {
      if (call.work == kNoMoment) continue;
      const auto passed =
          std::exchange(nextWait, std::upper_bound(nextWait, waits.end(), call.event.start));
      const StreamLane& own = streamOf(call.work);
      // A collective sends what the work before it made.
      const bool sends = graph_.links[own.linkFrom(call.work)].reason == reason::kCollective;
      if (passed == nextWait && !sends) continue;
      for (size_t i = 0; i < std::min(rank_.streams.size(), kMostLanesAwaited); ++i) {
        const StreamLane& other = rank_.streams[i];
        if (&other != &own && other.device == own.device) await(call.work, other, call.event.start);
      }
    }
  }

  [[nodiscard]] const StreamLane& streamOf(Moment moment) const {
    return *std::partition_point(rank_.streams.begin(), rank_.streams.end(),
                                 [moment](const StreamLane& lane) { return lane.exit < moment; });
  }

  void linkStart(const StreamLane& stream, const StreamWork& work) {
    const LinkIndex first = stream.linkFrom(work.start - 1);
    const EventId event = graph_.links[first].event;
    LinkIndex latest = first;
    graph_.links[first].time = std::min(graph_.links[first].time, gap_);
    const auto reach = [&](LinkIndex link) {
      return graph_.times[graph_.links[link].from] + graph_.links[link].time;
    };
    const auto add = [&](Moment from, Picos usual, Tie tie) {
      const LinkIndex link =
          graph_.addLink({from, work.start, std::min(usual, graph_.between(from, work.start)),
                          event, kNoScope, tie});
      if (reach(link) > reach(latest)) latest = link;
    };
    if (work.call != nullptr) add(launchOf(work), launchDelay_, Tie::kLaunchDelay);
    if (awaited_.slot(work.start) != nullptr) {
      for (const Moment end : awaited_.findAll(work.start)) add(end, gap_, Tie::kStreamWait);
    }

    const Picos start = graph_.times[work.start];
    const Picos wait = start - reach(latest);
    if (wait > kLeastWait) {
      const Moment end = ends_.lastIn(
          std::max(reach(latest), start - std::max(kLongestHandOver, wait / 4)), start);
      if (end != kNoMoment && (end < work.start || end > stream.exit))
        add(end, gap_, Tie::kStreamWait);
    }
    Link& deciding = graph_.links[latest];
    deciding.time = graph_.between(deciding.from, work.start);
    if (deciding.time <= kLongestExplainedDelay) return;
    deciding.tie = Tie::kUnexplained;
    if (work.call != nullptr && start < work.call->event.end() && work.call->lastLink != kNoLink) {
      const Link& call = graph_.links[work.call->lastLink];
      deciding = {deciding.from, work.start,    deciding.time, call.event,
                  call.scope,    Tie::kOwnTime, call.reason};
    } else if (const std::optional<EventRef> call =
                   blockingCopyIn({start - deciding.time, start})) {
      deciding = {deciding.from,
                  work.start,
                  deciding.time,
                  call->id,
                  static_cast<ScopeIndex>(graph_.scopes.size()),
                  Tie::kOwnTime,
                  reason::kBlockingCopy};
      graph_.scopes.push_back({kNoScope, call->type, false});
    }
  }

  // A blocking copy can hold up a whole device, even one of a later step.
  [[nodiscard]] std::optional<EventRef> blockingCopyIn(TimeRange range) const {
    const Picos middle = range.start + range.duration() / 2;
    std::optional<EventRef> found;
    for (const Track* track : copyingThreads_) {
      forEachEvent(rank_.trace.types, *track, {middle, middle}, [&](const Event& event) {
        const Role& role = rank_.roles[event];
        const Picos covered = std::min(event.end(), range.end) - std::max(event.start, range.start);
        if (role.has(trait::kCopyCall) && role.has(trait::kCorrelated) &&
            covered > range.duration() / 2)
          found = event;
      });
    }
    return found;
  }

  RankLanes& rank_;
  StepGraph& graph_;
  StreamEnds ends_;
  Picos launchDelay_;
  Picos gap_;
  // By the start of work: the ends of others' that it waits for.
  KeyTable awaited_;
  std::vector<const Track*> copyingThreads_;
};

}  // namespace

StreamEnds::StreamEnds(const RankLanes& rank) : graph_(&rank.graph) {
  for (const StreamLane& stream : rank.streams) {
    for (Moment end = stream.entry; end <= stream.exit; end += 2) ends_.push_back(end);
  }
  sortWith(ends_, [&](Moment a, Moment b) { return graph_->times[a] < graph_->times[b]; });
}

Moment StreamEnds::lastIn(Picos from, Picos to) const {
  const auto after = std::partition_point(ends_.begin(), ends_.end(),
                                          [&](Moment end) { return graph_->times[end] <= to; });
  return after != ends_.begin() && graph_->times[after[-1]] > from ? after[-1] : kNoMoment;
}

void linkStreams(RankLanes& rank) { StreamLinker(rank).link(); }

}  // namespace tracelane
