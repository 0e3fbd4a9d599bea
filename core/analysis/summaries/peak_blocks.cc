#include "core/analysis/summaries/peak_blocks.h"

#include <algorithm>
#include <tuple>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

auto orderOf(const PeakBlock& block) {
  const Allocation& allocation = block.allocation;
  return std::tuple(-allocation.allocationBytes, -allocation.requestedBytes, allocation.op,
                    allocation.region, std::string_view(allocation.dataType), allocation.shape);
}

}  // namespace

std::vector<PeakBlock> findPeakBlocks(HostSet& hostSet, const Allocator& allocator, size_t from,
                                      std::string_view untracedName) {
  const Trace& trace = hostSet.trace();
  const MemorySample& peak = allocator.samples[allocator.peak];
  const int64_t stack = boundedBytes(fieldOf(trace, trace.event(peak.event), Field::kStackBytes));
  int64_t untraced = peak.bytesInUse - stack;
  std::vector<PeakBlock> all;
  for (const size_t sample : allocator.liveAt(allocator.peak, from)) {
    const Event event = trace.event(allocator.samples[sample].event);
    all.push_back({describeAllocation(trace, hostSet.roles(), event), sample});
    untraced -= all.back().allocation.allocationBytes;
  }
  const auto addUnknown = [&](std::string_view op, const char* region, int64_t bytes) {
    if (bytes > 0) all.push_back({{op, region, "unknown", "INVALID", bytes, bytes}});
  };
  addUnknown(untracedName, "persist/dynamic", untraced);
  addUnknown("stack", "stack", stack);

  std::vector<PeakBlock> blocks;
  for (const uint32_t at : sortedIndexes(
           all.size(), [&](uint32_t a, uint32_t b) { return orderOf(all[a]) < orderOf(all[b]); })) {
    if (!blocks.empty() && orderOf(blocks.back()) == orderOf(all[at])) {
      ++blocks.back().count;
    } else {
      blocks.push_back(all[at]);
    }
  }
  return blocks;
}

std::optional<int64_t> freeBytesAt(const Trace& trace, const MemorySample& sample) {
  const Event event = trace.event(sample.event);
  if (const ArgValue free = fieldOf(trace, event, Field::kFreeBytes)) return boundedBytes(free);
  const int64_t pool = boundedBytes(fieldOf(trace, event, Field::kPoolBytes));
  if (pool <= 0 || pool < sample.bytesInUse) return {};
  return pool - sample.bytesInUse;
}

std::vector<ChartSample> chartSamples(const Allocator& allocator) {
  constexpr size_t kMostPoints = 1000;
  const std::vector<MemorySample>& samples = allocator.samples;
  const size_t points = std::min(kMostPoints, samples.size());
  const size_t width = samples.size() / points;
  const size_t narrowRuns = points * (width + 1) - samples.size();
  KeyTable addresses;
  std::vector<std::optional<size_t>> allocatedBy;
  std::vector<ChartSample> chart;
  for (size_t at = 0; chart.size() < points;) {
    ChartSample best{at, at};
    for (const size_t end = at + width + (chart.size() < narrowRuns ? 0 : 1); at < end; ++at) {
      std::optional<size_t>& origin = itemFor(samples[at].address, addresses, allocatedBy);
      if (samples[at].isAllocation) origin = at;
      if (at > best.sample && samples[at].bytesInUse <= samples[best.sample].bytesInUse) continue;
      best = {at, allocator.relative ? at : origin.value_or(at)};
    }
    chart.push_back(best);
  }
  return chart;
}

}  // namespace tracelane
