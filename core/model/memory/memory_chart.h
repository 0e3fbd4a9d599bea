#pragma once

#include <vector>

#include "core/model/memory/memory_map.h"

namespace tracelane {

// Live blocks over a range, in columns. Each column shows its fullest moment, so no peak is lost.
struct MemoryChart {
  // By column. A column before the first moment has kNeverFreed.
  std::vector<uint32_t> moments;
  std::vector<double> usedBytes;
  std::vector<double> reservedBytes;
  // For each role in turn, by column.
  std::vector<double> roleBytes;

  // The blocks that take the most room in the chart, by role and then from the oldest.
  std::vector<uint32_t> blocks;
  std::vector<uint32_t> firstColumns;
  std::vector<uint32_t> endColumns;
  std::vector<double> blockBytes;
  std::vector<uint8_t> blockRoles;
};

// The range is in picoseconds from the host's first event or, for a program, in moments. It takes
// one pass over the moments in the range and one over the blocks.
MemoryChart chartOf(const MemoryMap& map, double start, double end, uint32_t columnCount);

}  // namespace tracelane
