#pragma once

#include <span>
#include <vector>

#include "core/store/event_types.h"

namespace tracelane {

// Finds or makes the type that an event fits, and writes the event's payload.
class TypeEncoder {
 public:
  explicit TypeEncoder(EventTypes& types);

  // The room that `encode` may write to.
  static size_t payloadRoom(size_t argCount) { return 8 * argCount; }

  // `shapeHash` must be the same for events with the same head and argument tags. The hot loops
  // have one at hand, which saves hashing the tags.
  TypeId encode(const EventHead& head, std::span<const RawArg> args, uint64_t shapeHash,
                uint8_t* payload) {
    const Slot& slot = slots_[shapeHash & slotMask_];
    if (slot.head == head && slot.fieldCount == args.size() && pack(slot.fields, args, payload)) {
      return slot.type;
    }
    return encodeSlowly(head, args, static_cast<uint32_t>(shapeHash), payload);
  }

  static uint64_t hashShape(const EventHead& head, std::span<const RawArg> args);

 private:
  // The widest type so far of one head and list of tags.
  struct Slot {
    EventHead head;
    uint32_t fieldCount = UINT32_MAX;
    const ArgField* fields = nullptr;
    TypeId type = kNoType;
    uint32_t hash = 0;
  };

  // Each store also clobbers the bytes after its field, which later fields then overwrite.
  static bool pack(const ArgField* field, std::span<const RawArg> args, uint8_t* payload) {
    uint64_t misfit = 0;
    for (const RawArg& arg : args) {
      misfit |= load<uint64_t>(&arg.tag) ^ load<uint64_t>(&field->tag);
      misfit |= (arg.bits & ~field->lowMask) ^ field->highBits;
      store(payload + field->payloadOffset, arg.bits);
      ++field;
    }
    return misfit == 0;
  }

  TypeId encodeSlowly(const EventHead& head, std::span<const RawArg> args, uint32_t hash,
                      uint8_t* payload);
  void widen(Slot& slot, std::span<const RawArg> args);
  void growSlots();

  EventTypes* types_;
  std::vector<Slot> slots_;
  size_t slotMask_;
  size_t used_ = 0;
};

}  // namespace tracelane
