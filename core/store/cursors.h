#pragma once

// The ways to read events. All give trace time. A cursor outlives the adding of tracks and types,
// but not a move of its host.

#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

#include "core/store/track.h"

namespace tracelane {

struct Event {
  Picos start = 0;
  Picos duration = 0;
  TypeId type = 0;
  EventId id = kNoEvent;
  // Where its arguments are, for as long as the track lives.
  const Page* page = nullptr;
  uint32_t payloadOffset = 0;

  // The address lasts until any page is made or read.
  [[nodiscard]] const uint8_t* payload() const { return page->bytes() + payloadOffset; }
  [[nodiscard]] Picos end() const { return start + duration; }
  // Whether a later event of the same track lies inside this one. An instant at the end does not.
  [[nodiscard]] bool contains(const Event& later) const { return later.liesBefore(end()); }

  // Writers round starts and durations apart, to microseconds or nanoseconds, so a child may seem
  // to end one such unit after its parent. One that is mostly inside is a child all the same.
  [[nodiscard]] bool liesBefore(Picos limit) const {
    if (start >= limit) return false;
    const Picos overrun = end() - limit;
    if (overrun <= 0) return true;
    if (overrun > kMostOverrun || 4 * overrun > duration) return false;
    return overrun <= kPicosPerNano || duration % kPicosPerMicro == 0;
  }

  static constexpr Picos kMostOverrun = kPicosPerMicro;
};

// The indexes [from, to) of a row's events that meet a range.
struct IndexRange {
  uint32_t from;
  uint32_t to;
};
IndexRange eventsMeeting(const Track& track, uint32_t row, TimeRange range);

// One row's events, in time order.
class RowCursor {
 public:
  RowCursor(const EventTypes& types, const Track& track, uint32_t row, uint32_t firstIndex = 0);

  [[nodiscard]] bool atEnd() const { return position_ == block_.size(); }
  // Gives the next event and moves past it.
  Event take() {
    assert(!atEnd());
    const Event event{block_.start(position_) + shift_,
                      block_.duration(position_),
                      block_.type(position_),
                      id_++,
                      &leaf_.page(),
                      payloadOffset_};
    payloadOffset_ += types_->payloadBytes(event.type);
    if (++position_ == block_.size()) openNextBlock();
    return event;
  }

 private:
  void openBlock();
  void openNextBlock();

  const EventTypes* types_;
  LeafCursor leaf_;
  Block block_;
  uint32_t position_ = 0;
  EventId id_;
  uint32_t payloadOffset_ = 0;
  Picos shift_;
};

// Calls `visit(event)` for a track's events that meet a range, row by row. The quickest way to see
// them all.
template <class Visit>
void forEachEvent(const EventTypes& types, const Track& track, TimeRange range, Visit visit) {
  for (uint32_t row = 0; row < track.rows.size(); ++row) {
    const auto [from, to] = eventsMeeting(track, row, range);
    RowCursor cursor(types, track, row, from);
    for (uint32_t i = from; i < to; ++i) visit(cursor.take());
  }
}

// A track's events that meet a range, by start and then longer first.
//   for (TrackCursor cursor(types, track); cursor.next();) use(cursor.event());
class TrackCursor {
 public:
  TrackCursor(const EventTypes& types, const Track& track, TimeRange range = {});

  bool next() {
    if (!straddling_.empty()) {
      row_ = straddling_.back();
      straddling_.pop_back();
    } else if (position_ < endPosition_) {
      row_ = rows_.size() > 1 ? (*order_)[position_] : 0;
      ++position_;
    } else {
      return false;
    }
    event_ = rows_[row_].take();
    return true;
  }

  [[nodiscard]] const Event& event() const { return event_; }
  [[nodiscard]] uint32_t row() const { return row_; }

 private:
  const RowOrder* order_;
  std::vector<RowCursor> rows_;
  // The rows of the events that start before the range, last first.
  std::vector<uint32_t> straddling_;
  size_t position_ = 0;
  size_t endPosition_ = 0;
  Event event_;
  uint32_t row_ = 0;
};

// A TrackCursor that also knows the events around the current one. Only kSlices tracks nest.
class NestingCursor {
 public:
  NestingCursor(const EventTypes& types, const Track& track, TimeRange range = {})
      : cursor_(types, track, range),
        chain_(track.rows.size() + 1),
        reach_(chain_.size()),
        nests_(track.kind == TrackKind::kSlices) {}

  bool next() {
    if (!cursor_.next()) return false;
    size_t depth = nests_ ? chainLength_ : 0;
    const Event& event = cursor_.event();
    while (depth > 0 && !event.liesBefore(reach_[depth - 1])) --depth;
    assert(depth < chain_.size());
    chain_[depth] = event;
    reach_[depth] = depth > 0 ? std::min(event.end(), reach_[depth - 1]) : event.end();
    chainLength_ = depth + 1;
    return true;
  }

  [[nodiscard]] const Event& event() const { return cursor_.event(); }
  // Below `track.rows.size()`, so callers can keep their own stack by it.
  [[nodiscard]] size_t depth() const { return chainLength_ - 1; }
  // Outermost first.
  [[nodiscard]] std::span<const Event> ancestors() const { return {chain_.data(), depth()}; }

 private:
  TrackCursor cursor_;
  std::vector<Event> chain_;
  // Where each of them ends, without what it overruns its ancestors by.
  std::vector<Picos> reach_;
  size_t chainLength_ = 0;
  bool nests_;
};

}  // namespace tracelane
