#include "core/analysis/path/replay.h"

#include <algorithm>

namespace tracelane {
namespace {

// A host that waits for the step before the last has a rhythm of two.
constexpr int kSettlingRounds = 3;
constexpr int kMeasuredRounds = 2;
// Before all times, and far enough from the end of the range for durations to be added.
constexpr Picos kNever = -kForever;

class Round {
 public:
  explicit Round(const StepGraph& graph)
      : times(graph.times.size(), kNever), graph_(&graph), deciding_(times.size(), kNoLink) {}

  void play(const LinkTimes& linkTimes) {
    auto playAll = [&] {
      for (const LinkIndex index : graph_->order) {
        const Link& link = graph_->links[index];
        if (linkTimes[index] == kUntied || times[link.from] == kNever) continue;
        const Picos time = std::min(times[link.from], 2 * kMaxSpan) + linkTimes[index];
        if (time <= times[link.to]) continue;
        times[link.to] = time;
        deciding_[link.to] = index;
      }
    };
    callOutOfLine(playAll);
  }

  void holdBack(LinkIndex link) {
    const Moment end = graph_->links[link].to;
    times[end] = graph_->times[end];
    deciding_[end] = link;
  }

  [[nodiscard]] Round next() const {
    Round round(*graph_);
    for (const Carry& carry : graph_->carries) round.times[carry.entry] = times[carry.exit];
    return round;
  }

  [[nodiscard]] Moment originOf(Moment moment) const {
    while (deciding_[moment] != kNoLink) moment = graph_->links[deciding_[moment]].from;
    return moment;
  }

  // The chain that ends at a moment, as far back as `duration`.
  [[nodiscard]] StepPath pathTo(Moment moment, Picos duration) const {
    StepPath path{std::max<Picos>(0, duration)};
    const Picos start = times[moment] - path.duration;
    Picos until = path.duration;
    const auto prepend = [&](Picos from, EventId event, Tie tie, reason::Reason reason) {
      from = std::max<Picos>(0, from);
      if (from >= until) return;
      PathStretch* later = path.stretches.empty() ? nullptr : &path.stretches.back();
      if (later != nullptr && later->event == event && later->tie == tie &&
          later->reason == reason) {
        later->start = from;
        later->duration += until - from;
      } else {
        path.stretches.push_back({from, until - from, event, tie, reason});
      }
      until = from;
    };
    EventId event = graph_->ranks[0].step->event;
    for (; until > 0 && deciding_[moment] != kNoLink;
         moment = graph_->links[deciding_[moment]].from) {
      const Link& link = graph_->links[deciding_[moment]];
      prepend(times[link.from] - start, link.event, link.tie, link.reason);
      event = link.event;
    }
    Tie tie = graph_->carries.empty() ? Tie::kUnexplained : Tie::kEarlierWork;
    for (const Carry& carry : graph_->carries) {
      if (carry.entry != moment) continue;
      event = carry.earlier;
      if (carry.isHome) tie = Tie::kLateStart;
    }
    prepend(0, event, tie, reason::kUnrecorded);
    std::reverse(path.stretches.begin(), path.stretches.end());
    return path;
  }

  std::vector<Picos> times;

 private:
  const StepGraph* graph_;
  std::vector<LinkIndex> deciding_;
};

}  // namespace

LinkTimes recordedTimes(const StepGraph& graph) {
  LinkTimes times;
  times.reserve(graph.links.size());
  for (const Link& link : graph.links) times.push_back(link.time);
  return times;
}

StepPath replayOnce(const StepGraph& graph, const LinkTimes& times, size_t rank) {
  Round round(graph);
  for (const Carry& carry : graph.carries) round.times[carry.entry] = graph.times[carry.entry];
  for (const LinkIndex link : graph.heldBack) round.holdBack(link);
  for (const LinkIndex link : graph.circular)
    round.times[graph.links[link].to] = graph.times[graph.links[link].to];
  const GraphRank& own = graph.ranks[rank];
  round.times[own.end] = std::max(round.times[own.end], own.start);
  round.play(times);
  return round.pathTo(own.end, round.times[own.end] - own.start);
}

StepPath replayInLoop(const StepGraph& graph, const LinkTimes& times,
                      std::optional<size_t> ignoredRank) {
  Round round(graph);
  for (const Carry& carry : graph.carries) round.times[carry.entry] = 0;
  std::vector<Picos> settled;
  for (int i = 1; i < kSettlingRounds + kMeasuredRounds; ++i) {
    round.play(times);
    if (i == kSettlingRounds) settled = round.times;
    round = round.next();
  }
  round.play(times);

  Moment end = kNoMoment;
  Picos period = -1;
  for (size_t rank = 0; rank < graph.ranks.size(); ++rank) {
    const Moment own = graph.ranks[rank].end;
    const Picos ownPeriod = (round.times[own] - settled[own]) / kMeasuredRounds;
    if (rank == ignoredRank || ownPeriod <= period) continue;
    end = own;
    period = ownPeriod;
  }
  if (period <= 0) return {};
  // What limits the loop is the lane that is kept busy from its entry to its exit.
  for (const Carry& carry : graph.carries) {
    const bool keepsPace =
        100 * std::abs(toMillis(round.times[carry.exit] - round.times[carry.entry] - period)) <=
        toMillis(period);
    if (!ignoredRank && keepsPace && round.originOf(carry.exit) == carry.entry)
      return round.pathTo(carry.exit, period);
  }
  return round.pathTo(end, period);
}

}  // namespace tracelane
