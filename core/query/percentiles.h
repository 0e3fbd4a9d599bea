#pragma once

#include <span>
#include <vector>

#include "core/query/row_scan.h"
#include "core/query/statistics.h"

namespace tracelane {

// Fills in exact percentiles, given each name's count and extremes.
//
// It never holds all durations. One scan makes a histogram per name, which tells the bin that each
// rank falls in, and a second gathers the durations of those bins alone.
class PercentileFinder {
 public:
  // `slotOfType` indexes `names`, which must outlive this. They count what `scan` covers and `test`
  // keeps.
  PercentileFinder(const RowScan& scan, std::span<const uint32_t> slotOfType,
                   std::span<NameStatistics> names, EventTest test);

  // It may pause, and goes on when called again.
  void run();

 private:
  struct Binning {
    [[nodiscard]] uint32_t binOf(Picos duration) const;

    uint64_t lowestScale = 0;
    uint32_t firstBin = 0;
    uint32_t shift = 0;
  };

  // Where a percentile's bin lies among the gathered durations, and its own place in that.
  struct Pick {
    Picos* result;
    uint32_t binFrom;
    uint32_t binTo;
    uint32_t position;
  };

  void chooseBins();

  std::span<NameStatistics> names_;
  EventTest test_;
  RowScan countingScan_;
  RowScan gatheringScan_;
  std::vector<Binning> binningOfName_;
  std::vector<Binning> binningOfType_;
  std::vector<uint32_t> counts_;
  // By bin, where its next duration goes. Empty until the bins are chosen.
  std::vector<uint32_t> nextPosition_;
  std::vector<Pick> picks_;
  std::vector<Picos> gathered_;
};

}  // namespace tracelane
