#include <algorithm>

#include "core/analysis/path/rank_links.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

// A device's clock and its host's may differ by this much.
constexpr Picos kClockSkew = 20 * kPicosPerMicro;
constexpr Picos kLongestWakeUp = 50 * kPicosPerMicro;
constexpr Picos kPromptSync = 5 * kPicosPerMicro;
// A launch whose work starts this much later may have found the queue full.
constexpr Picos kLongQueue = kPicosPerMilli;
// CUDA holds about a thousand entries, and a launch may take several.
constexpr Moment kShortestFullQueue = 200;

class SyncLinker {
 public:
  explicit SyncLinker(RankLanes& rank) : rank_(rank), graph_(rank.graph), ends_(rank) {
    std::vector<double> launches;
    for (const RuntimeCall& call : rank.calls) {
      if (call.work != kNoMoment) launches.push_back(static_cast<double>(call.event.duration));
    }
    promptLaunch_ = std::llround(percentile(std::move(launches), 0.1));
    for (uint32_t i = 0; i < rank.waitRecords.size(); ++i)
      recordIndex_.add(rank.waitRecords[i].callKey, i);
  }

  void link() {
    for (const RuntimeCall& call : rank_.calls) {
      if (call.lastLink != kNoLink && graph_.links[call.lastLink].event == call.event.id)
        visit(call);
      if (call.work != kNoMoment) latestWork_ = call.work;
    }
  }

 private:
  void visit(const RuntimeCall& call) {
    const Role& role = rank_.roles[call.event];
    const bool isSync = role.onHost == Activity::kSync;
    const bool isLong = call.event.duration > kLongestPromptCall;
    if (isSync || (isLong && role.has(trait::kCopyCall))) {
      linkWait(call,
               findAwaited(call,
                           isSync && means(rank_.trace.name(call.event), Meaning::kDeviceSyncCall)),
               isSync);
    } else if (isLong && means(rank_.trace.name(call.event), Meaning::kAllocationCall)) {
      // Some of these wait for the device, which shows in that all its work is done.
      const std::vector<Moment> ends = findAwaited(call, true);
      if (std::all_of(ends.begin(), ends.end(), [&](Moment end) { return endsIn(end, call); }))
        linkWait(call, ends, false);
    } else if (call.work != kNoMoment && call.event.duration > 4 * promptLaunch_ + kPromptSync &&
               graph_.between(call.end, call.work) > kLongQueue) {
      linkFullQueue(call);
    }
  }

  // A launch that finds the queue full returns once some work has left it.
  void linkFullQueue(const RuntimeCall& call) {
    const Moment freed = ends_.lastIn(call.event.start, call.event.end());
    if (freed == kNoMoment) {
      if (ends_.lastIn(-kForever, call.event.end()) == kNoMoment) holdBack(call, promptLaunch_);
    } else if (freed + 2 * kShortestFullQueue < call.work) {
      linkWait(call, {freed}, false);
    }
  }

  [[nodiscard]] bool endsIn(Moment end, const RuntimeCall& call) const {
    return graph_.between(call.end, end) <= kClockSkew;
  }

  // The ends of the work that it may have waited for.
  [[nodiscard]] std::vector<Moment> findAwaited(const RuntimeCall& call, bool allStreams) const {
    std::vector<Moment> ends;
    const auto add = [&](const StreamLane& stream, Picos launchedBefore) {
      const StreamWork* last = stream.launchedBefore(launchedBefore);
      ends.push_back(last != nullptr ? last->start + 1 : stream.entry);
    };
    const uint32_t at = recordIndex_.find(call.key);
    const WaitRecord* record = at == KeyTable::kAbsent ? nullptr : &rank_.waitRecords[at];
    if (call.work != kNoMoment) {
      ends.push_back(call.work + 1);
    } else if (allStreams) {
      for (size_t i = 0; i < std::min(rank_.streams.size(), kMostLanesAwaited); ++i)
        add(rank_.streams[i], call.event.start);
    } else if (record != nullptr && record->awaited != nullptr && record->markKey) {
      const RuntimeCall* mark = rank_.callOf(*record->markKey);
      add(*record->awaited, mark != nullptr ? mark->event.start : -kForever);
    } else if (record != nullptr && record->waiting != nullptr) {
      add(*record->waiting, call.event.start);
    } else if (record == nullptr && latestWork_ != kNoMoment) {
      ends.push_back(latestWork_ + 1);
    }
    return ends;
  }

  void holdBack(const RuntimeCall& call, Picos ownTime) {
    Link& own = graph_.links[call.lastLink];
    own.time = std::min(own.time, ownTime);
    graph_.heldBack.push_back(call.lastLink);
  }

  void linkWait(const RuntimeCall& call, std::vector<Moment> ends, bool isSync) {
    const Link own = graph_.links[call.lastLink];
    const Picos end = graph_.times[call.end];
    const bool isBehind =
        std::erase_if(ends, [&](Moment awaited) { return !endsIn(awaited, call); }) > 0;
    // A copy from pageable memory returns while the device still takes its last piece.
    if (call.work != kNoMoment && ends.empty() && graph_.times[call.work] < end &&
        graph_.between(own.from, call.work) > 0)
      ends.push_back(call.work);
    const auto lastOf = [&] {
      Picos last = graph_.times[own.from];
      for (const Moment awaited : ends) last = std::max(last, graph_.times[awaited]);
      return last;
    };
    if (isSync && end - lastOf() > kLongestWakeUp) {
      const Moment timely =
          ends_.lastIn(std::max(lastOf(), end - std::max(kLongestWakeUp, own.time / 10)), end);
      if (timely != kNoMoment) {
        ends.push_back(timely);
      } else if (isBehind) {
        return holdBack(call, kPromptSync);
      }
    }
    // What it takes once the device is done. Below 0 where the clocks differ.
    const Picos rest = end - lastOf();
    graph_.links[call.lastLink].time = std::max<Picos>(0, rest);
    for (const Moment awaited : ends) {
      Link link = own;
      link.from = awaited;
      link.time = std::min(rest, graph_.between(awaited, call.end));
      graph_.addLink(link);
    }
  }

  RankLanes& rank_;
  StepGraph& graph_;
  StreamEnds ends_;
  KeyTable recordIndex_;
  Picos promptLaunch_;
  // Of the latest launch so far.
  Moment latestWork_ = kNoMoment;
};

}  // namespace

void linkSynchronisations(RankLanes& rank) {
  if (!rank.streams.empty()) SyncLinker(rank).link();
}

}  // namespace tracelane
