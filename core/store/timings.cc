#include "core/store/timings.h"

namespace tracelane {
namespace {

// Without the sentinel.
std::span<const Summary> summariesOf(const std::vector<Summary>& level) {
  return std::span(level).first(level.size() - 1);
}

void visitStretches(const Row& row, size_t level, size_t from, size_t to, Picos longestMerged,
                    const std::function<void(const BusyStretch&)>& visit) {
  const Summary* nodes = row.levels()[level].data();
  for (const Summary* node = nodes + from; node != nodes + to; ++node) {
    const Picos span = node->lastEnd - node->firstStart;
    if (node->totalDuration == 0) continue;
    if (span <= longestMerged) {
      visit({node->firstStart, span,
             static_cast<double>(node->totalDuration) / static_cast<double>(span)});
    } else if (level > 0) {
      visitStretches(row, level - 1, node->firstChild, node[1].firstChild, longestMerged, visit);
    } else {
      const Block block(*node);
      for (uint32_t i = 0; i < block.size(); ++i) visit({block.start(i), block.duration(i), 1});
    }
  }
}

}  // namespace

void forEachBusyStretch(const Row& row, Picos longestMerged,
                        const std::function<void(const BusyStretch&)>& visit) {
  const size_t top = row.levels().size() - 1;
  visitStretches(row, top, 0, summariesOf(row.levels()[top]).size(), longestMerged, visit);
}

std::vector<TypeId> sampleOfTypes(const Row& row) {
  std::vector<TypeId> types;
  for (const Summary& part : summariesOf(row.levels().back())) types.push_back(part.longestType);
  return types;
}

void forEachTimingNear(const Row& row, const std::function<bool(TypeId)>& isWanted,
                       const std::function<void(const EventTiming&)>& visit) {
  for (const Summary& leaf : summariesOf(row.leaves())) {
    if (leaf.longestDuration == 0 || !isWanted(leaf.longestType)) continue;
    const Block block(leaf);
    for (uint32_t i = 0; i < block.size(); ++i) visit(EventTiming(block, i, leaf.firstIndex + i));
  }
}

}  // namespace tracelane
