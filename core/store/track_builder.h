#pragma once

#include <cassert>
#include <span>
#include <vector>

#include "core/store/cursors.h"
#include "core/store/event_buffer.h"
#include "core/store/row_builder.h"
#include "core/store/row_chooser.h"
#include "core/store/track.h"

namespace tracelane {

// Takes a track's events in any order. While they come sorted, they go straight into packed rows;
// once the order breaks, the rest are packed in sorted runs, which `finish` merges.
class TrackBuilder {
 public:
  explicit TrackBuilder(const EventTypes& types) : types_(&types) {}

  // The duration must not be negative.
  void add(Picos start, Picos duration, const EventHead& head, std::span<const RawArg> args,
           TypeEncoder& encoder) {
    add(start, duration, head, args, TypeEncoder::hashShape(head, args), encoder);
  }

  [[gnu::always_inline]] TypeId add(Picos start, Picos duration, const EventHead& head,
                                    std::span<const RawArg> args, uint64_t shapeHash,
                                    TypeEncoder& encoder) {
    return place(start, duration).add(start, duration, head, args, shapeHash, encoder, *types_);
  }

  // An event whose type is known. Gives its payload's place, as EventBuffer does.
  [[gnu::always_inline]] uint8_t* addBlank(Picos start, Picos duration, TypeId type,
                                           uint32_t payloadBytes) {
    return place(start, duration).addBlank(start, duration, type, payloadBytes);
  }

  // `payload` must be readable for eight bytes past its end, as all payloads in the store are.
  void addPacked(Picos start, Picos duration, TypeId type, const uint8_t* payload) {
    const uint32_t sizeBytes = types_->payloadBytes(type);
    uint8_t* to = addBlank(start, duration, type, sizeBytes);
    for (uint32_t i = 0; i < sizeBytes; i += 8) store(to + i, load<uint64_t>(payload + i));
  }

  // An event of another track, moved in time.
  void addCopy(const Event& event, Picos shift = 0) {
    const PagePin pin = event.page->pin();
    addPacked(event.start + shift, event.duration, event.type, pin.bytes() + event.payloadOffset);
  }

  // All the events of another track, as if they were added one by one.
  void addRun(Track run);

  // A track with its rows filled in, for the caller to name.
  Track finish() &&;

 private:
  // A loose event takes twice the room of a packed one, and cannot be paged.
  static constexpr size_t kRunEvents = 1 << 17;

  [[gnu::always_inline]] EventBuffer& place(Picos start, Picos duration) {
    assert(duration >= 0);
    if (start <= lastStart_ && (start < lastStart_ || duration > lastDuration_)) {
      lastStart_ = INT64_MAX;
      if (unsorted_.events().size_bytes() >= kRunEvents * sizeof(LooseEvent)) packRun();
      return unsorted_;
    }
    lastStart_ = start;
    lastDuration_ = duration;
    const uint32_t row = chooser_.choose(start, start + duration);
    order_.push(row);
    if (rows_.data() + row == std::to_address(rows_.end())) addRow();
    return rows_[row].next();
  }

  void addRow();
  void packRun();
  Track finishRows();

  const EventTypes* types_;
  Picos lastStart_ = INT64_MIN;
  Picos lastDuration_ = 0;
  RowChooser chooser_;
  RowOrder order_;
  std::vector<RowBuilder> rows_;
  EventBuffer unsorted_;
  std::vector<Track> runs_;
};

}  // namespace tracelane
