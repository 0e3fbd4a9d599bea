#pragma once

#include <cstdint>
#include <vector>

#include "core/base/time.h"

namespace tracelane {

// Lays out a track's events, given by start and then longer first. Each takes the first free row
// below the innermost event that contains it, so one that merely overlaps another gets its own row.
class RowChooser {
 public:
  RowChooser();

  [[gnu::always_inline]] uint32_t choose(Picos start, Picos end) {
    // An instant at the very end of a slice is not inside it.
    const Picos reach = end > start ? end : end + 1;
    uint32_t depth = depth_;
    while (open_[depth].end < reach) --depth;
    uint32_t row = open_[depth].rowBelow;
    if (rowEnds_[row] > start || !freeTree_.empty()) row = chooseAmongBusy(row, start, end);
    rowEnds_[row] = end;
    if (row + 2 == rowEnds_.size()) addRow();
    open_[++depth] = {end, row + 1};
    depth_ = depth;
    return row;
  }

  // False while every event so far sits directly under its parent.
  [[nodiscard]] bool hasOverlaps() const { return hasOverlaps_; }

 private:
  struct Open {
    Picos end;
    uint32_t rowBelow;
  };

  uint32_t chooseAmongBusy(uint32_t firstRow, Picos start, Picos end);
  void addRow();
  void buildFreeTree();

  // The chain of containing events, over one that never ends.
  std::vector<Open> open_;
  uint32_t depth_ = 0;
  // Two unused rows always follow the used ones.
  std::vector<Picos> rowEnds_;
  // A tree of minima over the ends, made only for tracks where a scan would be quadratic.
  std::vector<Picos> freeTree_;
  bool hasOverlaps_ = false;
};

}  // namespace tracelane
