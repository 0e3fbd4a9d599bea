#include "core/store/string_pool.h"

#include <utility>

namespace tracelane {
namespace {

constexpr size_t kFirstSlotCount = 1024;
constexpr size_t kSlabBytes = size_t{256} << 10;

}  // namespace

StringPool::StringPool() : slots_(kFirstSlotCount), slotMask_(kFirstSlotCount - 1), slabs_(1) {
  intern("");
}

StringId StringPool::insert(std::string_view text, uint32_t hash, size_t slot) {
  const auto id = static_cast<StringId>(texts_.size());
  texts_.push_back(copy(text));
  slots_[slot] = {hash, id};
  if (texts_.size() * 2 > slots_.size()) growSlots();
  return id;
}

std::string_view StringPool::copy(std::string_view text) {
  if (text.size() > kSlabBytes / 8) {
    // Its own slab, placed so that the open one stays last.
    const auto own = slabs_.emplace(slabs_.end() - 1, text.begin(), text.end());
    return {own->data(), own->size()};
  }
  if (slabs_.back().size() + text.size() >= slabs_.back().capacity()) {
    slabs_.emplace_back().reserve(kSlabBytes);
  }
  std::vector<char>& slab = slabs_.back();
  slab.insert(slab.end(), text.begin(), text.end());
  return {slab.data() + slab.size() - text.size(), text.size()};
}

void StringPool::growSlots() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  slotMask_ = slots_.size() - 1;
  for (const Slot& entry : old) {
    if (entry.id == kNoString) continue;
    size_t slot = entry.hash & slotMask_;
    while (slots_[slot].id != kNoString) slot = (slot + 1) & slotMask_;
    slots_[slot] = entry;
  }
}

}  // namespace tracelane
