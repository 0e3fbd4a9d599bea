#include "core/model/memory/memory_chart.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tracelane {
namespace {

constexpr size_t kMostBlocksDrawn = 1500;

// The first moment after a place on the axis.
Moment momentAfter(const MemoryMap& map, double place) {
  if (map.times.empty())
    return static_cast<Moment>(std::clamp<double>(std::floor(place) + 1, 0, map.momentCount()));
  const auto after = std::partition_point(map.times.begin(), map.times.end(), [&](Picos time) {
    return static_cast<double>(time) <= place;
  });
  return static_cast<Moment>(after - map.times.begin());
}

// Gives how many columns lie before the first moment.
uint32_t chooseMoments(const MemoryMap& map, double start, double width, MemoryChart& chart) {
  uint32_t emptyCount = 0;
  Moment from = momentAfter(map, start);
  for (size_t column = 0; column < chart.moments.size(); ++column) {
    const Moment to =
        std::max(from, momentAfter(map, start + width * static_cast<double>(column + 1)));
    if (to == 0) {
      ++emptyCount;
      continue;
    }
    // The state that the column begins in counts too.
    const auto used = map.usedBytes.begin();
    const auto fullest =
        static_cast<Moment>(std::max_element(used + std::max(from, 1U) - 1, used + to) - used);
    chart.moments[column] = fullest;
    chart.usedBytes[column] = static_cast<double>(map.usedBytes[fullest]);
    if (!map.reservedBytes.empty())
      chart.reservedBytes[column] = static_cast<double>(map.reservedBytes[fullest]);
    from = to;
  }
  return emptyCount;
}

struct Band {
  double area;
  uint32_t block;
  uint32_t firstColumn;
  uint32_t endColumn;
};

void keepLargest(std::vector<Band>& bands) {
  if (bands.size() <= kMostBlocksDrawn) return;
  std::nth_element(bands.begin(), bands.begin() + kMostBlocksDrawn, bands.end(),
                   [](const Band& a, const Band& b) { return a.area > b.area; });
  bands.resize(kMostBlocksDrawn);
}

}  // namespace

MemoryChart chartOf(const MemoryMap& map, double start, double end, uint32_t columnCount) {
  MemoryChart chart{
      .moments = std::vector<uint32_t>(columnCount, kNeverFreed),
      .usedBytes = std::vector<double>(columnCount),
      .reservedBytes = std::vector<double>(map.reservedBytes.empty() ? 0 : columnCount),
      .roleBytes = std::vector<double>(kBlockRoleCount * columnCount)};
  const uint32_t emptyCount = chooseMoments(map, start, (end - start) / columnCount, chart);
  if (emptyCount == columnCount) return chart;

  // For each moment in the range, the first column that shows it or a later one.
  const Moment first = chart.moments[emptyCount];
  const Moment last = chart.moments.back();
  std::vector<uint16_t> columns(last - first + 1);
  for (uint32_t column = emptyCount, at = 0; column < columnCount; ++column) {
    for (; first + at <= chart.moments[column]; ++at) columns[at] = static_cast<uint16_t>(column);
  }
  const auto columnFrom = [&](Moment moment) {
    return moment > last ? columnCount : columns[std::max(moment, first) - first];
  };

  std::vector<Band> bands;
  for (uint32_t index = 0; index < map.blocks.size() && map.blocks[index].born <= last; ++index) {
    const MemoryBlock& block = map.blocks[index];
    const uint32_t from = columnFrom(block.born);
    const uint32_t to = columnFrom(block.freed);
    if (from >= to) continue;
    const auto bytes = static_cast<double>(block.bytes);
    const size_t row = static_cast<size_t>(block.role) * columnCount;
    chart.roleBytes[row + from] += bytes;
    if (to < columnCount) chart.roleBytes[row + to] -= bytes;
    bands.push_back({bytes * (to - from), index, from, to});
    if (bands.size() == 8 * kMostBlocksDrawn) keepLargest(bands);
  }
  for (auto row = chart.roleBytes.begin(); row != chart.roleBytes.end(); row += columnCount)
    std::partial_sum(row, row + columnCount, row);

  keepLargest(bands);
  std::sort(bands.begin(), bands.end(), [&](const Band& a, const Band& b) {
    return std::pair(map.blocks[a.block].role, a.block) <
           std::pair(map.blocks[b.block].role, b.block);
  });
  for (const Band& band : bands) {
    chart.blocks.push_back(band.block);
    chart.firstColumns.push_back(band.firstColumn);
    chart.endColumns.push_back(band.endColumn);
    chart.blockBytes.push_back(static_cast<double>(map.blocks[band.block].bytes));
    chart.blockRoles.push_back(static_cast<uint8_t>(map.blocks[band.block].role));
  }
  return chart;
}

}  // namespace tracelane
