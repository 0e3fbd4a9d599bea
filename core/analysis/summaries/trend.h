#pragma once

#include <cstddef>
#include <vector>

namespace tracelane {

// How a series of step times moves over a recording, apart from noise and lone outliers.
struct Trend {
  enum class Shape { kLevel, kJump, kDrift };

  // How many values at each end a drift is drawn through.
  static size_t thirdOf(size_t count) { return (count + 1) / 3; }
  // The usual value at a place in the series.
  [[nodiscard]] double at(size_t index) const;

  Shape shape = Shape::kLevel;
  double first = 0;
  double last = 0;
  size_t count = 0;
  // For kJump: the first place at the new level.
  size_t jumpAt = 0;
  // For kDrift: the lowest value, which a straight line through a curve would pass below.
  double least = 0;
};

Trend fitTrend(const std::vector<double>& values);

}  // namespace tracelane
