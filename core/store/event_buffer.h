#pragma once

#include <cstdint>
#include <span>

#include "core/base/plain_vector.h"
#include "core/base/time.h"
#include "core/store/event_types.h"
#include "core/store/type_encoder.h"

namespace tracelane {

struct LooseEvent {
  Picos start;
  Picos duration;
  TypeId type;
  uint32_t payloadOffset;
};

// Events that are not packed into a row yet.
class EventBuffer {
 public:
  [[gnu::always_inline]] TypeId add(Picos start, Picos duration, const EventHead& head,
                                    std::span<const RawArg> args, uint64_t shapeHash,
                                    TypeEncoder& encoder, const EventTypes& types) {
    uint8_t* payload = payloads_.room(TypeEncoder::payloadRoom(args.size()) + kSlackBytes);
    const TypeId type = encoder.encode(head, args, shapeHash, payload);
    commit(start, duration, type, types.payloadBytes(type));
    return type;
  }

  // Gives the place of the event's payload, to be filled eight bytes at a time.
  [[gnu::always_inline]] uint8_t* addBlank(Picos start, Picos duration, TypeId type,
                                           uint32_t payloadBytes) {
    uint8_t* payload = payloads_.room(payloadBytes + kSlackBytes);
    commit(start, duration, type, payloadBytes);
    return payload;
  }

  // By start, then longer first, then the order of adding. Linear where they are nearly sorted.
  void sort();
  // Only for events that are still in the order of adding.
  void dropFirst(size_t count);

  [[nodiscard]] std::span<const LooseEvent> events() const { return events_.items(); }
  [[nodiscard]] const uint8_t* payload(const LooseEvent& event) const {
    return payloads_.data() + event.payloadOffset;
  }
  // Where the payload of the event at `index` starts, or all of them end.
  [[nodiscard]] uint32_t payloadOffset(size_t index) const {
    return index < events_.size() ? events()[index].payloadOffset
                                  : static_cast<uint32_t>(payloads_.size());
  }

 private:
  static constexpr size_t kSlackBytes = 8;

  [[gnu::always_inline]] void commit(Picos start, Picos duration, TypeId type,
                                     uint32_t payloadBytes) {
    events_.push({start, duration, type, static_cast<uint32_t>(payloads_.size())});
    payloads_.advance(payloadBytes);
  }

  PlainVector<LooseEvent> events_;
  PlainVector<uint8_t> payloads_;
};

}  // namespace tracelane
