#pragma once

#include <optional>
#include <vector>

#include "core/model/host_set.h"
#include "core/model/memory/allocation.h"

namespace tracelane {

constexpr size_t kNoSample = SIZE_MAX;

// Blocks that are alike, and alive at an allocator's peak.
struct PeakBlock {
  Allocation allocation;
  // Of the first of them. None for memory of no known block.
  size_t sample = kNoSample;
  int count = 1;
};

// The largest first. Blocks allocated before the sample `from` are among those of no known block,
// which go by `untracedName`.
std::vector<PeakBlock> findPeakBlocks(HostSet& hostSet, const Allocator& allocator, size_t from,
                                      std::string_view untracedName);

// What the allocator could still hand out after a sample.
std::optional<int64_t> freeBytesAt(const Trace& trace, const MemorySample& sample);

// A point of a chart, and the sample that allocated its block.
struct ChartSample {
  size_t sample;
  size_t origin;
};

// The fullest moment of each of at most a thousand runs of samples.
std::vector<ChartSample> chartSamples(const Allocator& allocator);

}  // namespace tracelane
