#include "core/store/timings.h"

namespace tracelane {
namespace {

void visitStretches(const Row& row, size_t level, uint32_t from, uint32_t to, Picos longestMerged,
                    const std::function<void(const BusyStretch&)>& visit) {
  while (from < to) {
    for (const Summary& node : row.takeRun(level, from, to)) {
      const Picos span = node.lastEnd - node.firstStart;
      if (node.totalDuration == 0) continue;
      if (span <= longestMerged) {
        visit({node.firstStart, span,
               static_cast<double>(node.totalDuration) / static_cast<double>(span)});
      } else if (level > 0) {
        visitStretches(row, level - 1, node.below, (&node)[1].below, longestMerged, visit);
      } else {
        const Block block(node);
        for (uint32_t i = 0; i < block.size(); ++i) visit({block.start(i), block.duration(i), 1});
      }
    }
  }
}

}  // namespace

void forEachBusyStretch(const Row& row, Picos longestMerged,
                        const std::function<void(const BusyStretch&)>& visit) {
  visitStretches(row, row.topLevel(), 0, row.topEnd(), longestMerged, visit);
}

std::vector<TypeId> sampleOfTypes(const Row& row) {
  std::vector<TypeId> types;
  for (uint32_t from = 0; from < row.topEnd();) {
    for (const Summary& part : row.takeRun(row.topLevel(), from, row.topEnd()))
      types.push_back(part.longestType);
  }
  return types;
}

void forEachTimingNear(const Row& row, const std::function<bool(TypeId)>& isWanted,
                       const std::function<void(const EventTiming&)>& visit) {
  for (LeafCursor leaf(row, 0); !leaf->isSentinel(); leaf.advance()) {
    if (leaf->longestDuration == 0 || !isWanted(leaf->longestType)) continue;
    const Block block(*leaf);
    for (uint32_t i = 0; i < block.size(); ++i) visit(EventTiming(block, i, leaf->firstIndex + i));
  }
}

}  // namespace tracelane
