#include "core/store/cursors.h"

#include <algorithm>
#include <functional>
#include <tuple>

namespace tracelane {

IndexRange eventsMeeting(const Track& track, uint32_t row, TimeRange range) {
  const Row& events = track.rows[row];
  const uint32_t from = events.firstEndingFrom(range.start - track.shift);
  return {from, std::max(from, events.firstStartingFrom(range.end - track.shift + 1))};
}

RowCursor::RowCursor(const EventTypes& types, const Track& track, uint32_t row, uint32_t firstIndex)
    : types_(&types),
      leaf_(track.rows[row], firstIndex),
      id_(track.firstIdOfRow[row] + firstIndex),
      shift_(track.shift) {
  openBlock();
  for (; leaf_->firstIndex + position_ < firstIndex; ++position_) {
    payloadOffset_ += types.payloadBytes(block_.type(position_));
  }
}

void RowCursor::openBlock() {
  position_ = 0;
  if (leaf_->isSentinel()) {
    block_ = {};
    return;
  }
  block_ = Block(*leaf_);
  payloadOffset_ = static_cast<uint32_t>(block_.payloads() - leaf_.pageStart());
}

void RowCursor::openNextBlock() {
  leaf_.advance();
  openBlock();
}

TrackCursor::TrackCursor(const EventTypes& types, const Track& track, TimeRange range)
    : order_(&track.order) {
  // Sorting these gives time order: of equal events, the earlier in the file has the upper row.
  std::vector<std::tuple<Picos, Picos, uint32_t>> straddlers;
  rows_.reserve(track.rows.size());
  for (uint32_t row = 0; row < track.rows.size(); ++row) {
    const auto [from, to] = eventsMeeting(track, row, range);
    RowCursor ahead = rows_.emplace_back(types, track, row, from);
    position_ += from;
    endPosition_ += to;
    if (from == to) continue;
    if (const Event first = ahead.take(); first.start < range.start) {
      straddlers.emplace_back(first.start, -first.duration, row);
      ++position_;
    }
  }
  std::sort(straddlers.begin(), straddlers.end(), std::greater());
  for (const auto& straddler : straddlers) straddling_.push_back(std::get<2>(straddler));
}

}  // namespace tracelane
