#include "core/query/distribution.h"

#include <algorithm>
#include <cmath>

namespace tracelane {
namespace {

constexpr size_t kBinCount = 40;
constexpr size_t kSlowestCount = 20;

}  // namespace

Distribution distribution(const Trace& trace, std::string_view name, const Scope& scope) {
  const StringId wanted = trace.strings.find(name);
  const auto forEachNamed = [&](auto visit) {
    for (const Track* track : timedTracksIn(trace, scope)) {
      for (uint32_t row = 0; row < track->rows.size(); ++row) {
        forEachInBlocks(track->rows[row], eventsMeeting(*track, row, scope.range),
                        [&](const Block& block, uint32_t i, uint32_t index) {
                          if (trace.types.name(block.type(i)) != wanted) return;
                          visit(block.duration(i), track->firstIdOfRow[row] + index);
                        });
      }
    }
  };

  Distribution result;
  Picos shortest = kForever;
  // Negated, so that the longest sort first.
  std::vector<std::pair<Picos, EventId>> slowest;
  forEachNamed([&](Picos duration, EventId id) {
    ++result.count;
    if (duration > 0) shortest = std::min(shortest, duration);
    const std::pair entry(-duration, id);
    if (slowest.size() == kSlowestCount && slowest.back() < entry) return;
    slowest.insert(std::upper_bound(slowest.begin(), slowest.end(), entry), entry);
    if (slowest.size() > kSlowestCount) slowest.pop_back();
  });
  if (slowest.empty()) return result;
  for (const auto& entry : slowest) result.slowest.push_back(entry.second);

  const auto high = static_cast<double>(-slowest[0].first);
  const double low = std::min(high, static_cast<double>(shortest));
  if (low == high) {
    result.bins.push_back({low, high, result.count});
    return result;
  }
  const double ratio = std::pow(high / low, 1.0 / kBinCount);
  for (double from = low; result.bins.size() < kBinCount; from *= ratio) {
    result.bins.push_back({from, from * ratio});
  }
  result.bins.back().toPs = high;
  forEachNamed([&](Picos duration, EventId) {
    ++std::partition_point(result.bins.begin(), result.bins.end() - 1, [&](const DurationBin& bin) {
        return bin.toPs <= static_cast<double>(duration);
      })->count;
  });
  return result;
}

}  // namespace tracelane
