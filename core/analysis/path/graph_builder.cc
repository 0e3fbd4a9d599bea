#include "core/analysis/path/graph_builder.h"

#include <algorithm>

#include "core/analysis/path/rank_links.h"
#include "core/analysis/summaries/collective_calls.h"
#include "core/analysis/summaries/step_kinds.h"
#include "core/base/error.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Which collectives belong together.
struct Matches {
  bool isRead = false;
  // By event: the match, twice over, and one more for a call between two ranks.
  KeyTable ofEvent;
};

const Matches& matchesOf(HostSet& hostSet) {
  Matches& matches = hostSet.kept<Matches>();
  if (matches.isRead) return matches;
  const CollectiveCalls found = matchCollectives(hostSet);
  for (const MatchedCall& call : found.calls) {
    if (call.isMatched())
      matches.ofEvent.add(call.event, 2 * call.match + (call.details->isPointToPoint() ? 1 : 0));
  }
  matches.isRead = true;
  return matches;
}

// A collective's own link on one rank.
struct Member : Arrival {
  uint32_t match;
};

void findMembers(const RankLanes& rank, const Matches& matches, std::vector<Member>& members) {
  const auto read = [&](const Lane& lane, DeviceIndex device) {
    for (LinkIndex i = lane.firstLink; i < lane.linkFrom(lane.exit); ++i) {
      const Link& link = rank.graph.links[i];
      if (link.reason != reason::kCollective && link.reason != reason::kHostCollective) continue;
      const uint32_t match = matches.ofEvent.find(link.event);
      if (match != KeyTable::kAbsent)
        members.push_back({{i, static_cast<uint32_t>(rank.graph.ranks.size()), device}, match});
    }
  };
  if (rank.home) read(*rank.home, kNoDevice);
  for (const Lane& lane : rank.helpers) read(lane, kNoDevice);
  for (const StreamLane& lane : rank.streams) read(lane, lane.device);
}

// The next step starts once the host gets there and the devices are done, but for what overlaps it.
Moment linkEnd(const RankLanes& rank) {
  StepGraph& graph = rank.graph;
  const Picos time = rank.step.window.start + rank.step.period;
  const Moment end = graph.addMoment(time);
  std::optional<Link> latest;
  const auto consider = [&](const Lane& lane) {
    const Moment last = lane.momentAt(graph, time);
    if (graph.times[last] > time) return;
    Link link{last, end, 0, rank.step.event, kNoScope, Tie::kUnexplained};
    if (last == lane.exit) {
      graph.addLink(link);
    } else {
      link = graph.links[lane.linkFrom(last)];
      link.to = end;
    }
    link.time = graph.between(last, end);
    if (!latest || link.time < latest->time) latest = link;
  };
  for (const Lane& lane : rank.streams) consider(lane);
  if (rank.home) consider(*rank.home);
  for (const Lane& lane : rank.helpers) consider(lane);
  // A step with no lane at all still takes its time.
  if (!latest) {
    const Moment start = graph.addMoment(rank.step.window.start);
    graph.carries.push_back({start, end, rank.step.event, true});
    latest = {start, end, rank.step.period, rank.step.event, kNoScope, Tie::kUnexplained};
  }
  graph.addLink(*latest);
  return end;
}

// Members of a collective end together, so the ranks' clocks need not agree.
void alignRank(StepGraph& graph, Moment first, std::span<const Member> own,
               const KeyTable& firstEnds) {
  std::vector<double> lags;
  for (const Member& member : own) {
    const Moment theirs = firstEnds.find(member.match);
    if (member.match % 2 == 0 && theirs != KeyTable::kAbsent)
      lags.push_back(static_cast<double>(graph.between(theirs, graph.links[member.link].to)));
  }
  const Picos lag = std::llround(median(lags));
  for (Moment moment = first; moment < graph.times.size(); ++moment) graph.times[moment] -= lag;
  graph.ranks.back().start -= lag;
}

// A collective transfers once its last member has arrived.
void joinMembers(StepGraph& graph, std::span<const Member> members) {
  if (members.size() < 2) return;
  Picos lastArrival = -kForever;
  for (const Member& member : members)
    lastArrival = std::max(lastArrival, graph.times[graph.links[member.link].from]);
  const Moment start = graph.addMoment(lastArrival);
  for (const Member& member : members) {
    const Link own = graph.links[member.link];
    graph.arrivals.push_back(
        {graph.addLink({own.from, start, 0, own.event, kNoScope, Tie::kArrival}), member.rank,
         member.device});
    // One that only sends may be done before that.
    if (graph.times[own.to] < lastArrival) continue;
    graph.links[member.link].from = start;
    graph.links[member.link].time = graph.between(start, own.to);
  }
}

JobStep wholeProfileAsStep(HostSet& hostSet) {
  const HostId id = hostSet.ranks()[0];
  const Host& host = hostSet.trace().hosts[id];
  const TimeRange all{host.clock.offset, host.clock.offset + host.duration};
  return {.whole = {.host = id, .span = all, .window = all, .reach = all, .period = host.duration}};
}

}  // namespace

uint64_t JobStep::countEvents(const HostSet& hostSet) const {
  uint64_t count = 0;
  for (size_t rank = 0; rank < std::max<size_t>(1, ofRanks.size()); ++rank) {
    const Step& step = rank == 0 ? main() : *ofRanks[rank].step;
    for (const TrackId id : hostSet.roles().host(step.host).tracks) {
      const Track& track = hostSet.trace().tracks()[id];
      if (track.kind != TrackKind::kSlices) continue;
      for (uint32_t row = 0; row < track.rows.size(); ++row) {
        const IndexRange range = eventsMeeting(
            track, row,
            {step.reach.start, std::max(step.reach.end, step.window.start + step.period)});
        count += range.to - range.from;
      }
    }
  }
  return count;
}

std::vector<JobStep> jobSteps(HostSet& hostSet) {
  std::vector<JobStep> steps;
  for (const SharedStep& shared : hostSet.sharedSteps()) steps.push_back(jobStepOf(shared));
  if (steps.empty()) steps.push_back(wholeProfileAsStep(hostSet));
  return steps;
}

JobStep jobStepOf(const SharedStep& shared) {
  JobStep step{shared.ofHosts};
  std::swap(step.ofRanks[0],
            step.ofRanks[static_cast<size_t>(&shared.slowest() - shared.ofHosts.data())]);
  return step;
}

JobStep findJobStep(HostSet& hostSet, std::string_view name) {
  const std::vector<SharedStep>& all = hostSet.sharedSteps();
  if (name.empty() && all.empty()) return wholeProfileAsStep(hostSet);
  const Step* typical = name.empty() ? summariseKinds(hostSet)[0].example : nullptr;
  for (const SharedStep& shared : all) {
    for (const MeasuredStep& ref : shared.ofHosts) {
      if (name.empty() ? ref.step == typical : ref.step->isCalled(name)) return jobStepOf(shared);
    }
  }
  throw invalidArgument(
      sentence("There is no step {}. The table steps lists them.", {quotedName(name)}));
}

StepGraph buildStepGraph(HostSet& hostSet, const JobStep& step) {
  const Matches& matches = matchesOf(hostSet);
  if (step.countEvents(hostSet) > kMostGraphEvents) {
    throw Error("limit-exceeded",
                sentence("The step has more than {} events, which is the most that a path is found "
                         "through. Ask for one host, or load a range.",
                         {std::to_string(kMostGraphEvents)}));
  }
  StepGraph graph;
  std::vector<Member> members;
  KeyTable firstEnds;
  for (size_t i = 0; i < std::max<size_t>(1, step.ofRanks.size()); ++i) {
    const Step& own = i == 0 ? step.main() : *step.ofRanks[i].step;
    const auto firstMoment = static_cast<Moment>(graph.times.size());
    const size_t firstMember = members.size();
    RankLanes rank(graph, hostSet.model(), own,
                   step.ofRanks.empty() ? kNoStep : step.ofRanks[i].index);
    findMembers(rank, matches, members);
    linkStreams(rank);
    linkSynchronisations(rank);
    linkThreads(rank);
    graph.ranks.push_back({&own, linkEnd(rank), own.window.start});
    const std::span<const Member> ownMembers = std::span(members).subspan(firstMember);
    alignRank(graph, firstMoment, ownMembers, firstEnds);
    for (const Member& member : ownMembers) {
      if (firstEnds.slot(member.match) == nullptr)
        firstEnds.add(member.match, graph.links[member.link].to);
    }
  }
  sortWith(members, [](const Member& a, const Member& b) { return a.match < b.match; });
  for (size_t from = 0, to = 0; from < members.size(); from = to) {
    while (to < members.size() && members[to].match == members[from].match) ++to;
    joinMembers(graph, std::span(members).subspan(from, to - from));
  }
  graph.sortLinks();
  return graph;
}

}  // namespace tracelane
