#include "core/store/type_encoder.h"

#include <algorithm>
#include <utility>

namespace tracelane {
namespace {

constexpr size_t kFirstSlotCount = 64;

static_assert(sizeof(ArgTag) == sizeof(uint64_t), "tags are compared as one word");

bool sameTags(const ArgField* fields, std::span<const RawArg> args) {
  return std::equal(args.begin(), args.end(), fields, [](const RawArg& arg, const ArgField& field) {
    return load<uint64_t>(&arg.tag) == load<uint64_t>(&field.tag);
  });
}

}  // namespace

TypeEncoder::TypeEncoder(EventTypes& types)
    : types_(&types), slots_(kFirstSlotCount), slotMask_(kFirstSlotCount - 1) {}

uint64_t TypeEncoder::hashShape(const EventHead& head, std::span<const RawArg> args) {
  uint64_t hash = mixHash(mixHash(head.phase, uint64_t{head.category} << 32), head.name);
  for (const RawArg& arg : args) hash = mixHash(hash, load<uint64_t>(&arg.tag));
  return hash;
}

TypeId TypeEncoder::encodeSlowly(const EventHead& head, std::span<const RawArg> args, uint32_t hash,
                                 uint8_t* payload) {
  // A sparse table keeps most shapes in their first slot, the only one that `encode` tries.
  if (used_ * 4 >= slots_.size()) growSlots();
  for (size_t index = hash & slotMask_;; index = (index + 1) & slotMask_) {
    Slot& slot = slots_[index];
    if (slot.type == kNoType) {
      slot.head = head;
      slot.hash = hash;
      slot.fieldCount = static_cast<uint32_t>(args.size());
      ++used_;
    } else if (slot.hash != hash || slot.head != head || slot.fieldCount != args.size()) {
      continue;
    } else if (pack(slot.fields, args, payload)) {
      return slot.type;
    } else if (!sameTags(slot.fields, args)) {
      continue;
    }
    widen(slot, args);
    pack(slot.fields, args, payload);
    return slot.type;
  }
}

// Earlier events keep their narrower type. A field widens at most eight times.
void TypeEncoder::widen(Slot& slot, std::span<const RawArg> args) {
  EventType type{slot.head, 0, {}};
  type.fields.reserve(args.size());
  for (size_t i = 0; i < args.size(); ++i) {
    uint64_t lowMask = 0;
    if (slot.type != kNoType) {
      const ArgField& old = slot.fields[i];
      lowMask = kLowBytesMask[bytesNeeded((args[i].bits ^ old.highBits) | old.lowMask)];
    }
    type.fields.push_back({args[i].tag, args[i].bits & ~lowMask, lowMask});
  }
  slot.type = types_->add(std::move(type));
  slot.fields = (*types_)[slot.type].fields.data();
}

void TypeEncoder::growSlots() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  slotMask_ = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.type == kNoType) continue;
    size_t index = slot.hash & slotMask_;
    while (slots_[index].type != kNoType) index = (index + 1) & slotMask_;
    slots_[index] = slot;
  }
}

}  // namespace tracelane
