#include "core/store/row.h"

#include <algorithm>
#include <cassert>

namespace tracelane {
namespace {

template <class LeafBefore, class EventBefore>
uint32_t firstNotBefore(const std::vector<Summary>& leaves, LeafBefore leafBefore,
                        EventBefore eventBefore) {
  const auto leaf = std::partition_point(leaves.begin(), leaves.end() - 1, leafBefore);
  if (leaf == leaves.end() - 1) return leaf->firstIndex;
  const Block block(*leaf);
  uint32_t i = 0;
  while (eventBefore(block, i)) ++i;
  return leaf->firstIndex + i;
}

}  // namespace

const Summary* Row::leafOf(uint32_t index) const {
  assert(index <= size());
  const auto after =
      std::partition_point(leaves().begin(), leaves().end(),
                           [&](const Summary& leaf) { return leaf.firstIndex <= index; });
  return &after[-1];
}

uint32_t Row::firstStartingFrom(Picos time) const {
  return firstNotBefore(
      leaves(), [&](const Summary& leaf) { return leaf.lastStart < time; },
      [&](const Block& block, uint32_t i) { return block.start(i) < time; });
}

uint32_t Row::firstEndingFrom(Picos time) const {
  return firstNotBefore(
      leaves(), [&](const Summary& leaf) { return leaf.lastEnd < time; },
      [&](const Block& block, uint32_t i) { return block.start(i) + block.duration(i) < time; });
}

}  // namespace tracelane
