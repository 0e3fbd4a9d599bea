#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"

namespace tracelane {

using StringId = uint32_t;
constexpr StringId kEmptyString = 0;
constexpr StringId kNoString = UINT32_MAX;

// Holds each distinct string once, so equal text means equal ids. Views stay valid for its life.
class StringPool {
 public:
  StringPool();

  StringId intern(std::string_view text) {
    const auto hash = static_cast<uint32_t>(hashBytes(text));
    const size_t slot = probe(text, hash);
    return slots_[slot].id != kNoString ? slots_[slot].id : insert(text, hash, slot);
  }

  // kNoString where the text was never interned.
  [[nodiscard]] StringId find(std::string_view text) const {
    return slots_[probe(text, static_cast<uint32_t>(hashBytes(text)))].id;
  }

  std::string_view operator[](StringId id) const { return texts_[id]; }
  [[nodiscard]] size_t size() const { return texts_.size(); }

 private:
  struct Slot {
    uint32_t hash = 0;
    StringId id = kNoString;
  };

  [[nodiscard]] size_t probe(std::string_view text, uint32_t hash) const {
    for (size_t slot = hash & slotMask_;; slot = (slot + 1) & slotMask_) {
      const Slot& found = slots_[slot];
      if (found.id == kNoString) return slot;
      if (found.hash != hash) continue;
      const std::string_view held = texts_[found.id];
      if (held.size() == text.size() && sameBytes(held.data(), text.data(), text.size())) {
        return slot;
      }
    }
  }

  StringId insert(std::string_view text, uint32_t hash, size_t slot);
  std::string_view copy(std::string_view text);
  void growSlots();

  std::vector<Slot> slots_;
  size_t slotMask_;
  std::vector<std::string_view> texts_;
  std::vector<std::vector<char>> slabs_;
};

}  // namespace tracelane
