#pragma once

#include <span>

#include "core/query/statistics.h"

namespace tracelane {

// Fills in exact percentiles, given each name's count and extremes. `slotOfType` indexes `names`.
//
// It never holds all durations. One scan makes a histogram per name, which tells the bin that each
// rank falls in, and a second gathers the durations of those bins alone.
void fillPercentiles(std::span<const Track* const> tracks, TimeRange range,
                     std::span<const uint32_t> slotOfType, std::span<NameStatistics> names);

}  // namespace tracelane
