#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/time_slice.h"
#include "core/store/trace.h"

namespace tracelane {

// Goes over the events of some tracks that meet a range, row by row and in pieces. It may pause
// between pieces, and keeps its place.
class RowScan {
 public:
  RowScan(std::vector<const Track*> tracks, TimeRange range)
      : tracks_(std::move(tracks)), range_(range) {}

  // Calls `visit(track, row, indexes)` for each piece that no earlier run has seen.
  template <class Visit>
  void run(Visit visit) {
    for (; track_ < tracks_.size(); ++track_, row_ = 0) {
      const Track& track = *tracks_[track_];
      for (; row_ < track.rows.size(); ++row_, nextIndex_ = 0) {
        const IndexRange all = eventsMeeting(track, row_, range_);
        nextIndex_ = std::max(nextIndex_, all.from);
        while (nextIndex_ < all.to) {
          const uint32_t count = std::min(all.to - nextIndex_, kEventsPerPiece);
          visit(track, row_, IndexRange{nextIndex_, nextIndex_ + count});
          nextIndex_ += count;
          countWork(count);
        }
      }
    }
  }

 private:
  static constexpr uint32_t kEventsPerPiece = 1 << 16;
  // What finding a piece costs, in events.
  static constexpr uint32_t kPieceOverhead = 32;

  // Reading the clock costs more than a short row does.
  void countWork(uint32_t eventCount) {
    eventsSinceCheck_ += eventCount + kPieceOverhead;
    if (eventsSinceCheck_ < kEventsPerPiece) return;
    eventsSinceCheck_ = 0;
    pauseIfDue();
  }

  std::vector<const Track*> tracks_;
  TimeRange range_;
  size_t track_ = 0;
  uint32_t row_ = 0;
  uint32_t nextIndex_ = 0;
  uint32_t eventsSinceCheck_ = 0;
};

}  // namespace tracelane
