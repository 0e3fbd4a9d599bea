// From the marks of Perfetto's tracks to slices, samples and arrows.

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/note_types.h"
#include "core/base/ordering.h"
#include "core/import/perfetto/perfetto_trace.h"
#include "core/import/timeline_builder.h"
#include "core/store/scans.h"

namespace tracelane {
namespace {

using Lane = TimelineBuilder::Lane;
using Mark = MarkedTrack::Mark;

constexpr uint32_t kUnpaired = UINT32_MAX;
constexpr size_t kMostAncestors = 64;

class TrackLayout {
 public:
  explicit TrackLayout(PerfettoTrace& trace) : trace_(&trace), timeline_(trace.draft) {}

  void run() {
    trace_->clocks.resolve();
    linkGraphNodes();
    std::vector<MarkedTrack*> used;
    for (MarkedTrack& track : trace_->tracks.all()) {
      if (track.marks.events().empty()) continue;
      used.push_back(&track);
      if (track.device == MarkedTrack::kItsOwnProcess && track.tid)
        gpuPids_.indexOf(ownerOf(track).pid.value_or(0));
      ++itemFor(laneKeyOf(track), laneIndex_, trackCounts_);
      for (const LooseEvent& mark : track.marks.events()) lastNs_ = std::max(lastNs_, endOf(mark));
    }
    for (MarkedTrack* track : used) addEvents(*track, laneOf(*track));
    addArrows();
    for (TimelineBuilder::Group& group : timeline_.groups()) {
      const auto named = trace_->tracks.processNames.find(group.pid);
      const bool isOwnProcess = !group.device || group.device == static_cast<uint32_t>(group.pid);
      if (named != trace_->tracks.processNames.end() && isOwnProcess)
        group.process.name = named->second + ' ' + group.process.key;
    }
    timeline_.finish(trace_->clocks.wallClockZeroNs());
  }

 private:
  struct FlowPoint {
    int64_t timeNs;
    Lane* lane;
    uint64_t id;
    bool terminates;
  };

  [[nodiscard]] int64_t startOf(const LooseEvent& mark) const {
    return trace_->clocks.toTraceNs(MarkedTrack::timeOf(mark));
  }
  [[nodiscard]] int64_t endOf(const LooseEvent& mark) const {
    return static_cast<int64_t>(static_cast<uint64_t>(startOf(mark)) +
                                static_cast<uint64_t>(MarkedTrack::durationNsOf(mark)));
  }

  // The nearest thread or process at or above it. Else the track is global.
  [[nodiscard]] const MarkedTrack& ownerOf(const MarkedTrack& track) const {
    const MarkedTrack* at = &track;
    for (size_t depth = 0; at != nullptr && depth < kMostAncestors; ++depth) {
      if (at->pid) return *at;
      at = at->parent == 0 ? nullptr : trace_->tracks.find(at->parent);
    }
    return track;
  }

  // Siblings of one name are one track.
  [[nodiscard]] static uint64_t laneKeyOf(const MarkedTrack& track) {
    if (track.tid) return *track.tid;
    const uint64_t own = track.mergeKey.value_or(
        track.name.empty() || track.holdsSamples ? track.uuid : hashBytes(track.name));
    return mixHash(track.parent + 1, own) >> 12 | uint64_t{1} << 52;
  }

  Lane& laneOf(const MarkedTrack& track) {
    const MarkedTrack& owner = ownerOf(track);
    const uint64_t pid = owner.pid.value_or(0);
    std::optional<uint64_t> device = track.device;
    if (device == MarkedTrack::kItsOwnProcess && !track.tid) device = 0;
    if (gpuPids_.find(pid) != KeyTable::kAbsent &&
        (!device || device == MarkedTrack::kItsOwnProcess))
      device = static_cast<uint32_t>(pid);
    TimelineBuilder::Group& group = device ? timeline_.gpu(pid, *device) : timeline_.process(pid);
    if (!owner.pid && !device) group.process.name = "Global";

    const uint64_t key = laneKeyOf(track);
    TrackKind kind = track.holdsSamples ? TrackKind::kCounter : TrackKind::kSlices;
    const bool overlaps =
        track.isAsync || (!track.tid && !device && trackCounts_[laneIndex_.find(key)] > 1);
    if (overlaps && !track.holdsSamples) kind = TrackKind::kAsync;
    Lane& lane = timeline_.lane(group, key, kind);
    if (lane.name.empty()) lane.name = track.name;
    if (lane.name.empty() && !track.tid)
      lane.name = trace_->draft.strings()[trace_->draft.types().name(track.marks.events()[0].type)];
    if (lane.name.empty() && !track.tid) lane.name = "Track";
    return lane;
  }

  // The launch of a graph names only its roots. The other nodes hang on those that they wait for.
  void linkGraphNodes() {
    std::vector<std::pair<uint64_t, uint64_t>> waits;
    for (const MarkedTrack& track : trace_->tracks.all()) {
      std::copy_if(track.gpuEventIds.begin(), track.gpuEventIds.end(), std::back_inserter(waits),
                   [](auto ids) { return ids.second != 0; });
    }
    std::sort(waits.begin(), waits.end());
    for (const auto& [id, awaited] : waits) {
      const uint32_t launch = trace_->launchedIndex.find(awaited);
      if (launch == KeyTable::kAbsent || trace_->launchedIndex.find(id) != KeyTable::kAbsent)
        continue;
      const uint64_t correlation = trace_->launchCorrelations[launch];
      itemFor(id, trace_->launchedIndex, trace_->launchCorrelations) = correlation;
      inherited_.indexOf(id);
    }
  }

  // For each mark, its begin or its end.
  static std::vector<uint32_t> pairMarks(std::span<const LooseEvent> marks,
                                         const std::vector<uint32_t>& order) {
    std::vector<uint32_t> partners(marks.size(), kUnpaired);
    std::vector<uint32_t> open;
    for (const uint32_t index : order) {
      if (MarkedTrack::kindOf(marks[index]) == Mark::kBegin) open.push_back(index);
      if (MarkedTrack::kindOf(marks[index]) != Mark::kEnd || open.empty()) continue;
      partners[index] = open.back();
      partners[open.back()] = index;
      open.pop_back();
    }
    return partners;
  }

  void addEvents(MarkedTrack& track, Lane& lane) {
    const std::span<const LooseEvent> marks = track.marks.events();
    const std::vector<uint32_t> order = sortedIndexes(marks.size(), [&](uint32_t a, uint32_t b) {
      return startOf(marks[a]) < startOf(marks[b]);
    });
    const std::vector<uint32_t> partners = pairMarks(marks, order);
    size_t next = 0;
    repeatInBatches([&] {
      addEvent(track, lane, order[next], partners[order[next]]);
      return ++next < order.size();
    });
    for (const MarkedTrack::Flow& flow : track.flows) {
      const bool isEnd = MarkedTrack::kindOf(marks[flow.mark]) == Mark::kEnd;
      if (isEnd && partners[flow.mark] == kUnpaired) continue;
      flowPoints_.push_back({startOf(marks[isEnd ? partners[flow.mark] : flow.mark]), &lane,
                             flow.id, flow.terminates});
    }
    track.marks = {};
  }

  void addEvent(const MarkedTrack& track, Lane& lane, uint32_t index, uint32_t partner) {
    const std::span<const LooseEvent> marks = track.marks.events();
    const LooseEvent& mark = marks[index];
    const EventTypes& types = trace_->draft.types();
    const Mark kind = MarkedTrack::kindOf(mark);
    if (kind == Mark::kEnd) {
      if (partner == kUnpaired) trace_->skip("ends of slices that began before the recording");
      return;
    }
    int64_t endNs = kind == Mark::kWhole ? endOf(mark) : lastNs_;
    if (partner != kUnpaired) {
      endNs = startOf(marks[partner]);
    } else if (kind == Mark::kBegin) {
      trace_->draft.notes.add(note::kBeginWithoutEnd, {},
                              trace_->draft.strings()[types.name(mark.type)]);
    }
    const uint32_t launch = index < track.gpuEventIds.size()
                                ? trace_->launchedIndex.find(track.gpuEventIds[index].first)
                                : KeyTable::kAbsent;
    const bool endHasArgs = partner != kUnpaired && !types[marks[partner].type].fields.empty();
    if (!endHasArgs && launch == KeyTable::kAbsent && lane.kind != TrackKind::kAsync) {
      return timeline_.addPacked(lane, startOf(mark), endNs, mark.type, track.marks.payload(mark));
    }

    std::vector<RawArg>& args = trace_->args.clear().items;
    types.readAll(mark.type, track.marks.payload(mark), args);
    if (endHasArgs) types.readAll(marks[partner].type, track.marks.payload(marks[partner]), args);
    if (launch != KeyTable::kAbsent) setCorrelation(track.gpuEventIds[index].first, launch);
    EventHead head = types[mark.type];
    if (lane.kind == TrackKind::kAsync) head.phase = head.phase == 'i' ? 'n' : 'b';
    timeline_.add(lane, startOf(mark), endNs, head, args);
  }

  // An event's own correlation is surer than that of one that it waits for.
  void setCorrelation(uint64_t eventId, uint32_t launch) {
    std::vector<RawArg>& args = trace_->args.items;
    const auto isCorrelation = [&](const RawArg& arg) {
      return arg.tag.key == trace_->words.correlation;
    };
    if (inherited_.find(eventId) != KeyTable::kAbsent &&
        std::any_of(args.begin(), args.end(), isCorrelation))
      return;
    std::erase_if(args, isCorrelation);
    trace_->args.integer(trace_->words.correlation,
                         static_cast<int64_t>(trace_->launchCorrelations[launch]));
  }

  // Each slice that names an id gets an arrow from the one before it.
  void addArrows() {
    sortWith(flowPoints_,
             [](const FlowPoint& a, const FlowPoint& b) { return a.timeNs < b.timeNs; });
    KeyTable index;
    std::vector<const FlowPoint*> latest;
    uint64_t arrowCount = 0;
    for (const FlowPoint& point : flowPoints_) {
      const FlowPoint* source =
          std::exchange(itemFor(point.id, index, latest), point.terminates ? nullptr : &point);
      if (source == nullptr || point.lane->kind == TrackKind::kCounter ||
          source->lane->kind == TrackKind::kCounter)
        continue;
      timeline_.addArrowEnd(*source->lane, source->timeNs, ++arrowCount, true);
      timeline_.addArrowEnd(*point.lane, point.timeNs, arrowCount, false);
    }
  }

  PerfettoTrace* trace_;
  TimelineBuilder timeline_;
  int64_t lastNs_ = INT64_MIN;
  KeyTable gpuPids_;
  KeyTable inherited_;
  KeyTable laneIndex_;
  std::vector<uint32_t> trackCounts_;
  std::vector<FlowPoint> flowPoints_;
};

}  // namespace

void layOutTracks(PerfettoTrace& trace) { TrackLayout(trace).run(); }

}  // namespace tracelane
