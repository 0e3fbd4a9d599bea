#include "core/analysis/summaries/collective_calls.h"

#include <algorithm>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

using Members = std::vector<uint32_t>;

void readCalls(HostSet& hostSet, HostId host, CollectiveCalls& found) {
  RunModel& model = hostSet.model();
  const HostTallies& tallies = model.tallies(host);
  std::vector<const CollectiveDetails*> detailsOfTallies(tallies.tallies.size());
  for (size_t i = 0; i < tallies.collectives.size(); ++i) {
    const CollectiveCall& call = tallies.collectives[i];
    const CollectiveDetails*& details = detailsOfTallies[call.tally];
    if (details == nullptr)
      details = &found.details.emplace_back(
          describeCollective(model, host, tallies, tallies.tallies[call.tally]));
    const StepIndex step = model.membership(host).step(call.event);
    found.calls.push_back({call, host, step == kNoStep ? nullptr : &model.steps(host).steps[step],
                           details, model.account(host).exposed[i]});
  }
}

uint64_t memberKey(const MatchedCall& call) { return uint64_t{call.host} << 32 | call.device; }

TimeRange spanOf(const Trace& trace, const MatchedCall& call) {
  const Picos start = call.start + trace.hosts[call.host].clock.offset;
  return {start, start + call.duration};
}

// The members of a group make its calls in one order, so within a step the n-th calls of one type
// belong together. This needs no common clock.
void matchInSteps(HostSet& hostSet, const std::vector<MatchedCall>& calls,
                  std::vector<Members>& matches) {
  KeyTable sharedIndex;
  const auto stepKey = [](const Step& step) { return uint64_t{step.host} << 32 | step.event; };
  const std::vector<SharedStep>& shared = hostSet.sharedSteps();
  for (uint32_t i = 0; i < shared.size(); ++i) {
    for (const MeasuredStep& ref : shared[i].ofHosts) sharedIndex.add(stepKey(*ref.step), i);
  }
  KeyTable sequenceIndex;
  std::vector<std::pair<uint64_t, Members>> sequences;
  for (uint32_t i = 0; i < calls.size(); ++i) {
    const MatchedCall& call = calls[i];
    if (call.step == nullptr || call.details->isPointToPoint()) continue;
    const uint64_t kind =
        mixHash(mixHash(hashBytes(call.details->type), hashBytes(call.details->group)),
                sharedIndex.find(stepKey(*call.step)));
    auto& [sequenceKind, members] =
        itemFor(mixHash(kind, memberKey(call)), sequenceIndex, sequences);
    sequenceKind = kind;
    members.push_back(i);
  }
  // A member with another number of calls was cut off, or is in another group.
  KeyTable matchIndex;
  for (const auto& [kind, members] : sequences) {
    for (size_t turn = 0; turn < members.size(); ++turn) {
      itemFor(pairKey(mixHash(kind, members.size()), turn), matchIndex, matches)
          .push_back(members[turn]);
    }
  }
}

bool belongTogether(const CollectiveDetails& a, const CollectiveDetails& b) {
  if (!a.isPointToPoint() || !b.isPointToPoint()) return a.type == b.type && a.group == b.group;
  return a.type != b.type || a.type == collective::kSendReceive;
}

// Sends, receives and calls outside the steps match by ending together on the shared timeline.
void matchByTime(const Trace& trace, const std::vector<MatchedCall>& calls,
                 std::vector<Members>& matches) {
  constexpr size_t kMostCallsTried = 256;
  Members byEnd;
  for (uint32_t i = 0; i < calls.size(); ++i) {
    if (calls[i].step == nullptr || calls[i].details->isPointToPoint()) byEnd.push_back(i);
  }
  sortBy(byEnd, [&](uint32_t call) { return spanOf(trace, calls[call]).end; });
  std::vector<bool> taken(byEnd.size());
  for (size_t first = 0; first < byEnd.size(); ++first) {
    if (taken[first]) continue;
    const MatchedCall& call = calls[byEnd[first]];
    Members& members = matches.emplace_back(Members{byEnd[first]});
    for (size_t at = first + 1; at < std::min(byEnd.size(), first + kMostCallsTried); ++at) {
      const MatchedCall& other = calls[byEnd[at]];
      const Picos lag = spanOf(trace, other).end - spanOf(trace, call).end;
      const auto isSameMember = [&](uint32_t member) {
        return memberKey(calls[member]) == memberKey(other);
      };
      if (taken[at] || lag > std::min(call.duration, other.duration) ||
          !belongTogether(*call.details, *other.details) ||
          std::any_of(members.begin(), members.end(), isSameMember)) {
        continue;
      }
      taken[at] = true;
      members.push_back(byEnd[at]);
      if (call.details->isPointToPoint()) break;
    }
  }
}

}  // namespace

CollectiveCalls matchCollectives(HostSet& hostSet) {
  for (const HostId host : hostSet.ranks()) hostSet.model().account(host);
  CollectiveCalls found;
  for (const HostId host : hostSet.ranks()) readCalls(hostSet, host, found);
  std::vector<MatchedCall>& calls = found.calls;
  const auto isOtherMember = [&](const MatchedCall& call) {
    return memberKey(call) != memberKey(calls[0]);
  };
  if (std::none_of(calls.begin(), calls.end(), isOtherMember)) return found;

  std::vector<Members> matches;
  matchInSteps(hostSet, calls, matches);
  matchByTime(hostSet.trace(), calls, matches);
  for (uint32_t match = 0; match < matches.size(); ++match) {
    const Members& members = matches[match];
    const uint32_t last = *std::min_element(
        members.begin(), members.end(),
        [&](uint32_t a, uint32_t b) { return calls[a].duration < calls[b].duration; });
    for (const uint32_t member : members) {
      calls[member].members = static_cast<uint32_t>(members.size());
      calls[member].match = match;
      calls[member].last = last;
      calls[member].transfer = calls[last].duration;
    }
  }
  return found;
}

}  // namespace tracelane
