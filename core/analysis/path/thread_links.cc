// Few writers record how threads wait for each other, so it is read off their times.

#include <algorithm>

#include "core/analysis/path/rank_links.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

// A thread that pauses for less has waited for nothing.
constexpr Picos kLeastWait = 30 * kPicosPerMicro;
constexpr Picos kLongestHandOver = 100 * kPicosPerMicro;
// A piece waited for work that ends within its last part: one of this many.
constexpr Picos kPartsOfWait = 4;
// The same where the writer records waits, and has none for this piece.
constexpr Picos kPartsOfUnrecordedWait = 10;

bool isIdle(const Link& piece) {
  return piece.reason == reason::kUnrecorded || piece.reason == reason::kSleep;
}

bool mayWait(const Link& piece) {
  return isIdle(piece) || piece.reason == reason::kSync || piece.reason == reason::kBetweenOps ||
         piece.reason == reason::kHostCode;
}

// The end of a piece of work that another thread may have waited for.
struct Finish {
  Moment moment;
  const Lane* lane;
  bool onDevice;
  bool isCollective;
};

class ThreadLinker {
 public:
  explicit ThreadLinker(RankLanes& rank) : rank_(rank), graph_(rank.graph) {
    for (const Lane& lane : rank.helpers) addFinishes(lane, false);
    const auto isSync = [&](const RuntimeCall& call) {
      return rank.roles[call.event].onHost == Activity::kSync;
    };
    recordsWaits_ = (rank.roles.host(rank.step.host).threadTraits & trait::kTorchOp) != 0;
    if (!recordsWaits_ || std::none_of(rank.calls.begin(), rank.calls.end(), isSync)) {
      for (const Lane& lane : rank.streams) addFinishes(lane, true);
    }
    sortWith(finishes_, [&](const Finish& a, const Finish& b) { return timeOf(a) < timeOf(b); });
    sortWith(busy_, [](TimeRange a, TimeRange b) { return a.start < b.start; });
    for (size_t i = 1; i < busy_.size(); ++i)
      busy_[i].end = std::max(busy_[i].end, busy_[i - 1].end);
  }

  void link() {
    if (finishes_.empty()) return;
    if (rank_.home) linkLane(*rank_.home);
    for (const Lane& lane : rank_.helpers) linkLane(lane);
  }

 private:
  using Finishes = std::vector<Finish>::const_iterator;

  [[nodiscard]] Picos timeOf(const Finish& finish) const { return graph_.times[finish.moment]; }
  [[nodiscard]] bool isHome(const Lane& lane) const { return rank_.home && &lane == &*rank_.home; }

  void addFinishes(const Lane& lane, bool onDevice) {
    finishes_.push_back({lane.entry, &lane, onDevice, false});
    for (Moment moment = lane.entry; moment < lane.exit; ++moment) {
      const Link& piece = graph_.links[lane.linkFrom(moment)];
      if (piece.tie != Tie::kOwnTime || (mayWait(piece) && moment + 1 < lane.exit)) continue;
      const bool isCollective = piece.reason == reason::kHostCollective;
      finishes_.push_back({piece.to, &lane, onDevice, isCollective});
      if (!isCollective && !mayWait(piece) && !(onDevice && recordsWaits_))
        busy_.push_back({graph_.times[piece.from], graph_.times[piece.to]});
    }
  }

  [[nodiscard]] Finishes after(Picos time) const {
    return std::partition_point(finishes_.begin(), finishes_.end(),
                                [&](const Finish& finish) { return timeOf(finish) <= time; });
  }

  [[nodiscard]] bool isQuietAt(Picos time) const {
    const auto next = std::partition_point(busy_.begin(), busy_.end(),
                                           [time](TimeRange range) { return range.start < time; });
    return next == busy_.begin() || next[-1].end <= time;
  }

  void linkLane(const Lane& lane) {
    for (Moment moment = lane.entry; moment < lane.exit; ++moment) {
      const LinkIndex index = lane.linkFrom(moment);
      const Link& piece = graph_.links[index];
      const bool isFirst = moment == lane.entry && !isHome(lane);
      if (!isFirst && (piece.time < kLeastWait || !mayWait(piece))) continue;
      if (piece.scope != kNoScope &&
          rank_.roles.ofType(graph_.scopes[piece.scope].type).has(trait::kCorrelated))
        continue;
      if (isIdle(piece) && !isHome(lane)) {
        linkStart(lane, index, isFirst);
      } else {
        linkWait(lane, index);
      }
    }
  }

  // An idle thread is set going by work that has just ended, or else by the step's own thread.
  void linkStart(const Lane& lane, LinkIndex index, bool isFirst) {
    const Link idle = graph_.links[index];
    const Picos start = graph_.times[idle.to];
    Link link{kNoMoment, idle.to,
              0,         graph_.links[lane.linkFrom(std::min(idle.to, lane.exit - 1))].event,
              kNoScope,  Tie::kThreadWait};
    const auto next = after(start);
    if (next != finishes_.begin() && next[-1].lane != &lane &&
        !(next[-1].onDevice && recordsWaits_) && timeOf(next[-1]) > graph_.times[idle.from])
      link.from = next[-1].moment;
    if (rank_.home && graph_.times[rank_.home->entry] <= start) {
      const Moment onHome = rank_.home->momentAt(graph_, start);
      const bool isLater =
          link.from == kNoMoment
              ? graph_.between(idle.from, onHome) > (isFirst ? -kLongestHandOver : 0)
              : graph_.between(link.from, onHome) > 0 &&
                    graph_.between(link.from, idle.to) > kLongestHandOver;
      if (isLater) link.from = onHome;
      if (isFirst && !isLater)
        graph_.addLink({rank_.home->entry, idle.to, 0, link.event, kNoScope, Tie::kThreadWait});
      if (isLater && onHome < rank_.home->exit) {
        // It takes as long as the home thread needs to get there.
        const Link& piece = graph_.links[rank_.home->linkFrom(onHome)];
        if (piece.reason != reason::kSync)
          link = {onHome, idle.to, 0, piece.event, piece.scope, Tie::kOwnTime, piece.reason};
      }
    }
    if (link.from == kNoMoment) return;
    link.time = graph_.between(link.from, idle.to);
    graph_.links[index].time = 0;
    graph_.addLink(link);
  }

  [[nodiscard]] bool isAwaited(const Finish& finish, const Link& piece) const {
    const Picos rest = graph_.between(finish.moment, piece.to);
    if (finish.onDevice && recordsWaits_ && piece.reason != reason::kSync) {
      return graph_.times[piece.to] == rank_.markerEnd && finish.moment == finish.lane->exit &&
             rest <= piece.time / kPartsOfUnrecordedWait;
    }
    if (!finish.isCollective && !isQuietAt(graph_.times[piece.to])) return false;
    const bool runsBackward =
        (rank_.roles[*finish.lane->track].traits & (trait::kOtherFlow | trait::kTorchOp)) != 0 &&
        !finish.onDevice && finish.moment != finish.lane->entry;
    return piece.reason == reason::kSync || runsBackward || rest <= piece.time / kPartsOfWait;
  }

  void linkWait(const Lane& lane, LinkIndex index) {
    const Link piece = graph_.links[index];
    const auto first = after(graph_.times[piece.from]);
    std::vector<const Lane*> awaited;
    auto at = after(graph_.times[piece.to]);
    for (size_t tried = 0; at != first && tried < kMostLanesAwaited; ++tried) {
      const Finish& finish = *--at;
      if (finish.lane == &lane ||
          std::find(awaited.begin(), awaited.end(), finish.lane) != awaited.end())
        continue;
      if (awaited.empty()) {
        if (!isAwaited(finish, piece)) continue;
        graph_.links[index].time = graph_.between(finish.moment, piece.to);
      } else if (finish.onDevice && recordsWaits_) {
        continue;
      }
      awaited.push_back(finish.lane);
      Link link = graph_.links[index];
      link.from = finish.moment;
      graph_.addLink(link);
    }
  }

  RankLanes& rank_;
  StepGraph& graph_;
  bool recordsWaits_;
  // By time.
  std::vector<Finish> finishes_;
  // By start. Each ends where the latest so far does.
  std::vector<TimeRange> busy_;
};

}  // namespace

void linkThreads(RankLanes& rank) { ThreadLinker(rank).link(); }

}  // namespace tracelane
