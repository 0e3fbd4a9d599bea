#include "core/import/xspace/stat_layouts.h"

#include <algorithm>
#include <new>
#include <utility>

namespace tracelane {
namespace {

constexpr size_t kSlabUnits = 2048;
// Bounds the memory of a plane whose names do not repeat.
constexpr size_t kMostSlots = size_t{1} << 19;

using StatBytes = std::array<uint8_t, UINT8_MAX + 1>;

bool isVarint(const ArgField& field) {
  return field.tag.kind != ArgKind::kText && field.tag.kind != ArgKind::kDouble;
}

// Clears the mask's bits that the payload holds. A varint keeps its continuation bits, and so its
// size.
void unmask(StatBytes& mask, const StatLayout::Varying& value, const ArgField& field) {
  for (size_t i = 0; i < value.sizeBytes; ++i) {
    uint64_t bits = 0xff;
    if (field.tag.kind == ArgKind::kDouble) bits &= field.lowMask >> 8 * i;
    if (isVarint(field)) bits = field.lowMask >> 7 * i & 0x7f;
    mask[value.offset + i] = static_cast<uint8_t>(~bits);
  }
}

}  // namespace

void StatLayouts::learn(uint64_t metadataId, std::span<const uint8_t> stats,
                        std::span<const ValuePlace> places, TypeId type, const EventTypes& types) {
  if (!isCovered(metadataId, stats.size())) return;
  if (2 * usedSlots_ >= slots_.size()) growSlots();
  const uint32_t key = keyOf(metadataId, stats.size());
  Slot& slot = slots_[probe(key)];
  if (std::exchange(slot.key, key) == 0) ++usedSlots_;
  // Learning pays neither for a name that occurs once nor at every turn of two that share a slot.
  if (slot.missCount++ % 4 != 1) return;

  StatLayout layout{{}, type, static_cast<uint8_t>(types.payloadBytes(type))};
  StatBytes mask{};
  std::fill_n(mask.begin(), stats.size(), 0xff);
  for (size_t i = 0; i < places.size(); ++i) {
    const ArgField& field = types[type].fields[i];
    if (field.isConstant()) continue;
    if (layout.varyingCount == layout.varying.size()) return;
    StatLayout::Varying& value = layout.varying[layout.varyingCount++];
    value = {static_cast<uint8_t>(places[i].offset), static_cast<uint8_t>(places[i].sizeBytes),
             static_cast<uint8_t>(field.payloadOffset), static_cast<uint8_t>(i)};
    layout.hasOnlyVarints &= isVarint(field);
    unmask(mask, value, field);
  }

  StatBytes expected{};
  std::copy(stats.begin(), stats.end(), expected.begin());
  layout.first = {load16(expected.data()), load16(mask.data())};
  if (slot.layout == nullptr) slot.layout = allocate(stats.size());
  auto* pattern = reinterpret_cast<StatLayout::Pattern*>(new (slot.layout) StatLayout(layout) + 1);
  for (size_t at = 16; at < stats.size(); at += 16) {
    *pattern++ = {load16(&expected[at]), load16(&mask[at])};
  }
}

StatLayout* StatLayouts::allocate(size_t statsBytes) {
  const size_t patternCount = statsBytes == 0 ? 0 : (statsBytes - 1) / 16;
  const size_t units =
      (sizeof(StatLayout) + patternCount * sizeof(StatLayout::Pattern)) / sizeof(Bytes16);
  if (slabs_.empty() || slabs_.back().size() + units > kSlabUnits) {
    slabs_.emplace_back().reserve(kSlabUnits);
  }
  std::vector<Bytes16>& slab = slabs_.back();
  slab.resize(slab.size() + units);
  return reinterpret_cast<StatLayout*>(&slab[slab.size() - units]);
}

void StatLayouts::growSlots() {
  if (slots_.size() == kMostSlots) {
    *this = {};
    return;
  }
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  slotMask_ = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.key != 0) slots_[probe(slot.key)] = slot;
  }
}

}  // namespace tracelane
