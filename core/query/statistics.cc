#include "core/query/statistics.h"

#include <algorithm>
#include <optional>

#include "core/base/ordering.h"
#include "core/query/percentiles.h"
#include "core/query/self_times.h"
#include "core/store/timings.h"

namespace tracelane {
namespace {

// Elsewhere an event's children are in the row below it, and self times need no walk.
bool needsWalk(const Track* track) {
  return track->kind == TrackKind::kSlices && track->hasOverlaps;
}

std::vector<const Track*> thoseThatNeedWalk(std::vector<const Track*> tracks, bool wanted) {
  std::erase_if(tracks, [&](const Track* track) { return needsWalk(track) != wanted; });
  return tracks;
}

class StatisticsJob {
 public:
  StatisticsJob(const Trace& trace, const Scope& scope, EventTest test)
      : trace_(&trace),
        test_(std::move(test)),
        range_(scope.range),
        tracks_(timedTracksIn(trace, scope)),
        rowScan_(thoseThatNeedWalk(tracks_, false), range_),
        nestingScan_(trace, thoseThatNeedWalk(tracks_, true), range_),
        openNames_(nestingScan_.depthBound()) {
    std::vector<uint32_t> slotOfName(trace.strings.size(), UINT32_MAX);
    for (TypeId type = 0; type < trace.types.size(); ++type) {
      uint32_t& slot = slotOfName[trace.types.name(type)];
      if (slot == UINT32_MAX) {
        slot = static_cast<uint32_t>(names_.size());
        names_.emplace_back().name = trace.types.name(type);
      }
      slotOfType_.push_back(slot);
    }
  }

  std::vector<NameStatistics> run() {
    rowScan_.run([this](const Track& track, uint32_t row, IndexRange indexes) {
      addPiece(track, row, indexes);
    });
    nestingScan_.run(
        [this](const Event& event, size_t depth, Picos taken) { addNested(event, depth, taken); });
    if (!percentiles_) percentiles_.emplace(RowScan(tracks_, range_), slotOfType_, names_, test_);
    percentiles_->run();

    std::erase_if(names_, [](const NameStatistics& name) { return name.count == 0; });
    sortWith(names_, [&](const NameStatistics& a, const NameStatistics& b) {
      if (a.totalPs != b.totalPs) return a.totalPs > b.totalPs;
      return trace_->strings[a.name] < trace_->strings[b.name];
    });
    return std::move(names_);
  }

 private:
  void addPiece(const Track& track, uint32_t row, IndexRange indexes) {
    const bool hasChildren = track.kind == TrackKind::kSlices && row + 1 < track.rows.size();
    if (test_) return addTestedPiece(track, row, indexes, hasChildren);
    if (!hasChildren) {
      forEachTiming(track.rows[row], indexes, [this](const EventTiming& event) {
        add(event.type(), event.duration(), event.duration());
      });
      return;
    }
    const Picos firstStart = RowCursor(trace_->types, track, row, indexes.from).take().start;
    DurationSummer children(track.rows[row + 1], firstStart - track.shift);
    forEachTiming(track.rows[row], indexes, [&](const EventTiming& event) {
      const Picos duration = event.duration();
      add(event.type(), duration, duration - children.takeUntil(event.start() + duration));
    });
  }

  void addTestedPiece(const Track& track, uint32_t row, IndexRange indexes, bool hasChildren) {
    const Picos firstStart = RowCursor(trace_->types, track, row, indexes.from).take().start;
    std::optional<DurationSummer> children;
    if (hasChildren) children.emplace(track.rows[row + 1], firstStart - track.shift);
    forEachTiming(track.rows[row], indexes, [&](const EventTiming& event) {
      const Picos duration = event.duration();
      const Picos taken = children ? children->takeUntil(event.start() + duration) : 0;
      if (test_(track, eventOf(track, row, event))) add(event.type(), duration, duration - taken);
    });
  }

  void addNested(const Event& event, size_t depth, Picos takenFromParent) {
    if (depth > 0 && openNames_[depth - 1] != nullptr) {
      openNames_[depth - 1]->selfPs -= static_cast<double>(takenFromParent);
    }
    const bool counts = range_.meets(event.start, event.end()) &&
                        (!test_ || test_(trace_->tracks()[trace_->locate(event.id).track], event));
    openNames_[depth] = counts ? &add(event.type, event.duration, event.duration) : nullptr;
  }

  [[gnu::always_inline]] NameStatistics& add(TypeId type, Picos duration, Picos self) {
    NameStatistics& name = names_[slotOfType_[type]];
    ++name.count;
    name.totalPs += static_cast<double>(duration);
    name.selfPs += static_cast<double>(self);
    name.min = std::min(name.min, duration);
    name.max = std::max(name.max, duration);
    return name;
  }

  const Trace* trace_;
  EventTest test_;
  TimeRange range_;
  std::vector<const Track*> tracks_;
  RowScan rowScan_;
  NestingScan nestingScan_;
  // By depth, the entry of the event around the one being walked. Null outside the range.
  std::vector<NameStatistics*> openNames_;
  std::vector<NameStatistics> names_;
  std::vector<uint32_t> slotOfType_;
  std::optional<PercentileFinder> percentiles_;
};

}  // namespace

std::vector<NameStatistics> statistics(const Trace& trace, const Scope& scope,
                                       Checkpoint* checkpoint, const EventTest& test) {
  return resumeOrStart<StatisticsJob>(checkpoint, trace, scope, test)->run();
}

}  // namespace tracelane
