#pragma once

// Events of one name carry nearly the same stats, byte for byte. A layout remembers those bytes and
// which of their bits may differ, so that one wide comparison gives an event's type, and only the
// values that vary are decoded.

#include <array>
#include <span>
#include <vector>

#include "core/base/simd.h"
#include "core/store/event_types.h"

namespace tracelane {

// Where a stat's value lies among its event's stats.
struct ValuePlace {
  uint32_t offset;
  uint32_t sizeBytes;
};

struct alignas(16) StatLayout {
  static constexpr size_t kMostVarying = 14;

  struct Varying {
    uint8_t offset = 0;
    uint8_t sizeBytes = 0;
    uint8_t payloadOffset = 0;
    uint8_t fieldIndex = 0;
  };
  struct Pattern {
    Bytes16 expected;
    Bytes16 mask;
  };

  [[nodiscard]] bool matches(const uint8_t* stats, size_t sizeBytes) const {
    Bytes16 misfit = (load16(stats) ^ first.expected) & first.mask;
    // One more pattern follows the layout in memory for each further 16 bytes.
    const auto* next = reinterpret_cast<const Pattern*>(this + 1);
    for (size_t at = 16; at < sizeBytes; at += 16, ++next) {
      misfit |= (load16(stats + at) ^ next->expected) & next->mask;
    }
    return isZero(misfit);
  }

  Pattern first;
  TypeId type = kNoType;
  uint8_t payloadBytes = 0;
  uint8_t varyingCount = 0;
  // Else there is a double, or text, whose id may yet fail to fit the type.
  bool hasOnlyVarints = true;
  std::array<Varying, kMostVarying> varying;
};

class StatLayouts {
 public:
  StatLayouts() : slots_(kFirstSlotCount) {}

  // The layout that these stats fit, or null.
  [[nodiscard, gnu::always_inline]] const StatLayout* find(uint64_t metadataId,
                                                           const uint8_t* stats,
                                                           size_t sizeBytes) const {
    if (!isCovered(metadataId, sizeBytes)) return nullptr;
    const StatLayout* layout = slots_[probe(keyOf(metadataId, sizeBytes))].layout;
    return layout != nullptr && layout->matches(stats, sizeBytes) ? layout : nullptr;
  }

  // Offers stats that `find` did not know, with the type that they turned out to have.
  void learn(uint64_t metadataId, std::span<const uint8_t> stats,
             std::span<const ValuePlace> places, TypeId type, const EventTypes& types);

 private:
  static constexpr size_t kFirstSlotCount = 64;

  struct Slot {
    // Zero where the slot is free.
    uint32_t key = 0;
    uint32_t missCount = 0;
    StatLayout* layout = nullptr;
  };

  static bool isCovered(uint64_t metadataId, size_t sizeBytes) {
    return metadataId < (1 << 23) && sizeBytes <= UINT8_MAX;
  }
  static uint32_t keyOf(uint64_t metadataId, size_t sizeBytes) {
    return static_cast<uint32_t>(metadataId + 1) << 8 | static_cast<uint32_t>(sizeBytes);
  }
  [[nodiscard]] size_t probe(uint32_t key) const {
    // Writers number names as they first meet them, so neighbouring ids get neighbouring slots.
    size_t index = ((key >> 8) + (key & 0xff) * 0x9e3779b1) & slotMask_;
    while (slots_[index].key != key && slots_[index].key != 0) {
      index = (index + (key * 0x9e3779b1 >> 12 | 1)) & slotMask_;
    }
    return index;
  }

  StatLayout* allocate(size_t statsBytes);
  void growSlots();

  std::vector<Slot> slots_;
  size_t slotMask_ = kFirstSlotCount - 1;
  size_t usedSlots_ = 0;
  std::vector<std::vector<Bytes16>> slabs_;
};

}  // namespace tracelane
