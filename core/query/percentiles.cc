#include "core/query/percentiles.h"

#include <algorithm>
#include <bit>

namespace tracelane {
namespace {

constexpr uint32_t kDurationsPerBin = 8;
constexpr uint32_t kMostBinsPerName = 128;
constexpr uint32_t kUnwanted = UINT32_MAX;

// Grows with the duration, and about with its logarithm, which spreads long tails over the bins.
uint64_t scaleOf(Picos duration) {
  const auto real = static_cast<double>(duration + 1);
  return load<uint64_t>(&real);
}

struct Binning {
  uint64_t lowestScale = 0;
  uint32_t firstBin = 0;
  uint32_t shift = 0;

  [[nodiscard]] uint32_t binOf(Picos duration) const {
    return firstBin + static_cast<uint32_t>((scaleOf(duration) - lowestScale) >> shift);
  }
};

template <class Visit>
void forEachDuration(std::span<const Track* const> tracks, TimeRange range, Visit visit) {
  for (const Track* track : tracks) {
    for (uint32_t row = 0; row < track->rows.size(); ++row) {
      forEachInBlocks(track->rows[row], eventsMeeting(*track, row, range),
                      [visit](const Block& block, uint32_t i, uint32_t) {
                        visit(block.type(i), block.duration(i));
                      });
    }
  }
}

// Where a percentile's bin lies among the gathered durations, and its own place in that.
struct Pick {
  Picos* result;
  uint32_t binFrom;
  uint32_t binTo;
  uint32_t position;
};

}  // namespace

void fillPercentiles(std::span<const Track* const> tracks, TimeRange range,
                     std::span<const uint32_t> slotOfType, std::span<NameStatistics> names) {
  std::vector<Binning> ofName(names.size());
  uint32_t binCount = 0;
  for (size_t slot = 0; slot < names.size(); ++slot) {
    const NameStatistics& name = names[slot];
    if (name.count == 0) continue;
    const uint64_t spread = scaleOf(name.max) - scaleOf(name.min);
    const uint32_t bins = std::clamp(name.count / kDurationsPerBin, 1U, kMostBinsPerName);
    ofName[slot] = {scaleOf(name.min), binCount,
                    static_cast<uint32_t>(std::bit_width(spread / bins))};
    binCount = ofName[slot].binOf(name.max) + 1;
  }
  std::vector<Binning> ofType;
  ofType.reserve(slotOfType.size());
  for (const uint32_t slot : slotOfType) ofType.push_back(ofName[slot]);

  std::vector<uint32_t> counts(binCount);
  forEachDuration(tracks, range,
                  [bins = counts.data(), binning = ofType.data()](TypeId type, Picos duration) {
                    ++bins[binning[type].binOf(duration)];
                  });

  std::vector<uint32_t> nextPosition(binCount, kUnwanted);
  std::vector<Pick> picks;
  uint32_t gatheredCount = 0;
  for (size_t slot = 0; slot < names.size(); ++slot) {
    NameStatistics& name = names[slot];
    name.percentiles.fill(name.min);
    if (name.count == 0 || name.min == name.max) continue;
    uint32_t bin = ofName[slot].firstBin;
    uint32_t below = 0;
    for (size_t i = 0; i < kPercentiles.size(); ++i) {
      const auto rank =
          static_cast<uint32_t>((uint64_t{name.count} * kPercentiles[i] + 99) / 100 - 1);
      while (below + counts[bin] <= rank) below += counts[bin++];
      if (nextPosition[bin] == kUnwanted) {
        nextPosition[bin] = gatheredCount;
        gatheredCount += counts[bin];
      }
      const uint32_t from = nextPosition[bin];
      picks.push_back({&name.percentiles[i], from, from + counts[bin], from + rank - below});
    }
  }

  std::vector<Picos> gathered(gatheredCount);
  forEachDuration(tracks, range,
                  [out = gathered.data(), next = nextPosition.data(), binning = ofType.data()](
                      TypeId type, Picos duration) {
                    uint32_t& position = next[binning[type].binOf(duration)];
                    if (position != kUnwanted) out[position++] = duration;
                  });
  for (const Pick& pick : picks) {
    std::nth_element(&gathered[pick.binFrom], &gathered[pick.position],
                     gathered.data() + pick.binTo);
    *pick.result = gathered[pick.position];
  }
}

}  // namespace tracelane
