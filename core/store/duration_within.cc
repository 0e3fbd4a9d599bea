#include "core/store/duration_within.h"

namespace tracelane {

Picos durationWithin(const Row& row, Picos from, Picos to, size_t& hint) {
  Picos total = 0;
  for (auto leaf = LeafCursor::startingFrom(row, from, hint); leaf->firstStart < to;
       leaf.advance()) {
    if (leaf->firstStart >= from && leaf->lastStart < to) {
      total += leaf->totalDuration;
      continue;
    }
    const Block block(*leaf);
    for (uint32_t i = 0; i < block.size() && block.start(i) < to; ++i) {
      if (block.start(i) >= from) total += block.duration(i);
    }
  }
  return total;
}

}  // namespace tracelane
