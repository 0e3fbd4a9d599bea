#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/time_slice.h"
#include "core/store/trace.h"

namespace tracelane {

// A track's events that meet a range, in time order. An event's self time is its duration less
// what its children take, and children that overlap one another take their union.
class SelfTimeCursor {
 public:
  SelfTimeCursor(const Trace& trace, const Track& track, TimeRange range)
      : cursor_(trace.types, track, range), coveredUntil_(track.rows.size() + 1) {}

  // Calls `visit(event, depth, takenFromParent)` for the next event. False if there is none.
  template <class Visit>
  bool visitNext(Visit& visit) {
    if (!cursor_.next()) return false;
    const Event& event = cursor_.event();
    const size_t depth = cursor_.depth();
    coveredUntil_[depth] = event.start;
    Picos taken = 0;
    if (depth > 0) {
      Picos& until = coveredUntil_[depth - 1];
      const Picos end = std::min(event.end(), cursor_.ancestors().back().end());
      taken = std::max<Picos>(0, end - std::max(until, event.start));
      until = std::max(until, end);
    }
    visit(event, depth, taken);
    return true;
  }

 private:
  NestingCursor cursor_;
  std::vector<Picos> coveredUntil_;
};

// Visits all of them.
template <class Visit>
void walkNesting(const Trace& trace, const Track& track, TimeRange range, Visit visit) {
  for (SelfTimeCursor cursor(trace, track, range); cursor.visitNext(visit);) {
  }
}

// The range that holds every event that meets `range`, and so all their children too.
TimeRange widenedToWholeEvents(const Trace& trace, const Track& track, TimeRange range);

// Walks the events of some tracks that meet a range, with all their children. It may pause, and
// keeps its place.
class NestingScan {
 public:
  NestingScan(const Trace& trace, std::vector<const Track*> tracks, TimeRange range)
      : trace_(&trace), tracks_(std::move(tracks)), range_(range) {}

  // Every depth is below this.
  [[nodiscard]] size_t depthBound() const;

  // Visits, as a SelfTimeCursor does, each event that no earlier run has seen.
  template <class Visit>
  void run(Visit visit) {
    for (; track_ < tracks_.size(); ++track_, cursor_.reset()) {
      const Track& track = *tracks_[track_];
      if (!cursor_) cursor_.emplace(*trace_, track, widenedToWholeEvents(*trace_, track, range_));
      while (cursor_->visitNext(visit)) {
        if (++visited_ % kEventsPerCheck == 0) pauseIfDue();
      }
    }
  }

 private:
  static constexpr uint32_t kEventsPerCheck = 1 << 14;

  const Trace* trace_;
  std::vector<const Track*> tracks_;
  TimeRange range_;
  size_t track_ = 0;
  std::optional<SelfTimeCursor> cursor_;
  uint32_t visited_ = 0;
};

}  // namespace tracelane
