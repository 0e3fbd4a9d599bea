#pragma once

#include <span>
#include <vector>

#include "core/store/event_buffer.h"
#include "core/store/row_builder.h"
#include "core/store/row_chooser.h"
#include "core/store/track.h"

namespace tracelane {

// Takes a track's events in any order. While they come sorted, they go straight into packed rows;
// once the order breaks, the rest wait, and `finish` sorts and lays out the track again.
class TrackBuilder {
 public:
  explicit TrackBuilder(const EventTypes& types) : types_(&types) {}

  // The duration must not be negative.
  void add(Picos start, Picos duration, const EventHead& head, std::span<const RawArg> args,
           TypeEncoder& encoder) {
    add(start, duration, head, args, TypeEncoder::hashShape(head, args), encoder);
  }

  [[gnu::always_inline]] void add(Picos start, Picos duration, const EventHead& head,
                                  std::span<const RawArg> args, uint64_t shapeHash,
                                  TypeEncoder& encoder) {
    place(start, duration).add(start, duration, head, args, shapeHash, encoder, *types_);
  }

  // An event that is encoded already.
  void addPacked(Picos start, Picos duration, TypeId type, const uint8_t* payload) {
    place(start, duration).addPacked(start, duration, type, payload, types_->payloadBytes(type));
  }

  // A track with its rows filled in, for the caller to name.
  Track finish() &&;

 private:
  [[gnu::always_inline]] EventBuffer& place(Picos start, Picos duration) {
    if (start <= lastStart_ && (start < lastStart_ || duration > lastDuration_)) {
      lastStart_ = INT64_MAX;
      return unsorted_;
    }
    lastStart_ = start;
    lastDuration_ = duration;
    const uint32_t row = chooser_.choose(start, start + duration);
    order_.push(row);
    if (row == rows_.size()) rows_.emplace_back();
    return rows_[row].next();
  }

  Track finishRows();

  const EventTypes* types_;
  Picos lastStart_ = INT64_MIN;
  Picos lastDuration_ = 0;
  RowChooser chooser_;
  RowOrder order_;
  std::vector<RowBuilder> rows_;
  EventBuffer unsorted_;
};

}  // namespace tracelane
