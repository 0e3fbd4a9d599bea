#include "core/query/percentiles.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "core/store/timings.h"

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

template <class Visit>
void forEachDuration(RowScan& scan, const EventTest& test, Visit visit) {
  scan.run([&](const Track& track, uint32_t row, IndexRange indexes) {
    if (test) {
      return forEachTiming(track.rows[row], indexes, [&](const EventTiming& event) {
        if (test(track, eventOf(track, row, event))) visit(event.type(), event.duration());
      });
    }
    forEachTiming(track.rows[row], indexes,
                  [visit](const EventTiming& event) { visit(event.type(), event.duration()); });
  });
}

}  // namespace

inline uint32_t PercentileFinder::Binning::binOf(Picos duration) const {
  return firstBin + static_cast<uint32_t>((scaleOf(duration) - lowestScale) >> shift);
}

PercentileFinder::PercentileFinder(const RowScan& scan, std::span<const uint32_t> slotOfType,
                                   std::span<NameStatistics> names, EventTest test)
    : names_(names),
      test_(std::move(test)),
      countingScan_(scan),
      gatheringScan_(scan),
      binningOfName_(names.size()) {
  uint32_t binCount = 0;
  for (size_t slot = 0; slot < names.size(); ++slot) {
    const NameStatistics& name = names[slot];
    if (name.count == 0) continue;
    const uint64_t spread = scaleOf(name.max) - scaleOf(name.min);
    const uint32_t bins = std::clamp(name.count / kDurationsPerBin, 1U, kMostBinsPerName);
    binningOfName_[slot] = {scaleOf(name.min), binCount,
                            static_cast<uint32_t>(std::bit_width(spread / bins))};
    binCount = binningOfName_[slot].binOf(name.max) + 1;
  }
  counts_.resize(binCount);
  binningOfType_.reserve(slotOfType.size());
  for (const uint32_t slot : slotOfType) binningOfType_.push_back(binningOfName_[slot]);
}

void PercentileFinder::run() {
  const Binning* const binning = binningOfType_.data();
  forEachDuration(countingScan_, test_,
                  [counts = counts_.data(), binning](TypeId type, Picos duration) {
                    ++counts[binning[type].binOf(duration)];
                  });
  if (nextPosition_.empty()) chooseBins();
  forEachDuration(
      gatheringScan_, test_,
      [out = gathered_.data(), next = nextPosition_.data(), binning](TypeId type, Picos duration) {
        uint32_t& position = next[binning[type].binOf(duration)];
        if (position != kUnwanted) out[position++] = duration;
      });
  for (const Pick& pick : picks_) {
    assert(pick.binFrom <= pick.position && pick.position < pick.binTo);
    Picos* const all = gathered_.data();
    std::nth_element(all + pick.binFrom, all + pick.position, all + pick.binTo);
    *pick.result = all[pick.position];
  }
}

void PercentileFinder::chooseBins() {
  nextPosition_.assign(counts_.size(), kUnwanted);
  uint32_t gatheredCount = 0;
  for (size_t slot = 0; slot < names_.size(); ++slot) {
    NameStatistics& name = names_[slot];
    name.percentiles.fill(name.min);
    if (name.count == 0 || name.min == name.max) continue;
    uint32_t bin = binningOfName_[slot].firstBin;
    uint32_t below = 0;
    for (size_t i = 0; i < kPercentiles.size(); ++i) {
      const auto rank =
          static_cast<uint32_t>((uint64_t{name.count} * kPercentiles[i] + 99) / 100 - 1);
      while (below + counts_[bin] <= rank) below += counts_[bin++];
      if (nextPosition_[bin] == kUnwanted) {
        nextPosition_[bin] = gatheredCount;
        gatheredCount += counts_[bin];
      }
      const uint32_t from = nextPosition_[bin];
      picks_.push_back({&name.percentiles[i], from, from + counts_[bin], from + rank - below});
    }
  }
  gathered_.resize(gatheredCount);
}

}  // namespace tracelane
