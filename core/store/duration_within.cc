#include "core/store/duration_within.h"

#include <algorithm>

namespace tracelane {

Picos durationWithin(const Row& row, Picos from, Picos to, size_t& hint) {
  const std::vector<Summary>& leaves = row.leaves();
  const auto isBefore = [&](const Summary& leaf) { return leaf.lastStart < from; };
  // The sentinel is never before.
  const size_t last = leaves.size() - 1;
  size_t low = hint > 0 && hint <= last && isBefore(leaves[hint - 1]) ? hint : 0;
  size_t high = low;
  for (size_t leap = 1; isBefore(leaves[high]); leap *= 2) {
    low = high + 1;
    high = std::min(high + leap, last);
  }
  const Summary* leaf = std::partition_point(&leaves[low], &leaves[high], isBefore);
  hint = static_cast<size_t>(leaf - leaves.data());

  Picos total = 0;
  for (; leaf->firstStart < to; ++leaf) {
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
