#pragma once

#include <cstdint>
#include <vector>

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
  [[gnu::always_inline]] void add(Picos start, Picos duration, const EventHead& head,
                                  std::span<const RawArg> args, uint64_t shapeHash,
                                  TypeEncoder& encoder, const EventTypes& types) {
    uint8_t* payload = room(TypeEncoder::payloadRoom(args.size()));
    const TypeId type = encoder.encode(head, args, shapeHash, payload);
    commit(start, duration, type, types.payloadBytes(type));
  }

  // `payload` must be readable for eight bytes past its end, as all payloads in the store are.
  void addPacked(Picos start, Picos duration, TypeId type, const uint8_t* payload,
                 uint32_t payloadBytes) {
    uint8_t* to = room(payloadBytes);
    for (uint32_t i = 0; i < payloadBytes; i += 8) store(to + i, load<uint64_t>(payload + i));
    commit(start, duration, type, payloadBytes);
  }

  // By start, then longer first, then the order of adding. Linear where they are nearly sorted.
  void sort();
  // Only for events that are still in the order of adding.
  void dropFirst(size_t count);

  [[nodiscard]] const std::vector<LooseEvent>& events() const { return events_; }
  [[nodiscard]] const uint8_t* payload(const LooseEvent& event) const {
    return payloads_.data() + event.payloadOffset;
  }
  // Where the payload of the event at `index` starts, or all of them end.
  [[nodiscard]] uint32_t payloadOffset(size_t index) const {
    return index < events_.size() ? events_[index].payloadOffset : usedBytes_;
  }

 private:
  uint8_t* room(size_t bytes) {
    if (payloads_.size() < usedBytes_ + bytes + 8) grow(bytes);
    return payloads_.data() + usedBytes_;
  }

  void commit(Picos start, Picos duration, TypeId type, uint32_t payloadBytes) {
    events_.push_back({start, duration, type, usedBytes_});
    usedBytes_ += payloadBytes;
  }

  void grow(size_t bytes);

  std::vector<LooseEvent> events_;
  std::vector<uint8_t> payloads_;
  uint32_t usedBytes_ = 0;
};

}  // namespace tracelane
