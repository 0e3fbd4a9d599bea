#include "core/analysis/summaries/peak_blocks.h"
#include "core/analysis/tables/catalog.h"

namespace tracelane {
namespace {

struct SampleRow {
  const Allocator* allocator;
  const MemorySample* sample;
  // The sample that allocated its block.
  const MemorySample* origin;
};

struct BlockRow : PeakBlock {
  const Allocator* allocator;
};

std::vector<SampleRow> findPeaks(HostSet& hostSet) {
  std::vector<SampleRow> peaks;
  for (const HostId host : hostSet.hosts()) {
    for (const Allocator& allocator : hostSet.model().allocators(host)) {
      const MemorySample* peak = &allocator.samples[allocator.peak];
      peaks.push_back({&allocator, peak, peak});
    }
  }
  return peaks;
}

std::vector<SampleRow> findChartPoints(HostSet& hostSet) {
  std::vector<SampleRow> points;
  for (const SampleRow& peak : findPeaks(hostSet)) {
    const std::vector<MemorySample>& samples = peak.allocator->samples;
    for (const auto [sample, origin] : chartSamples(*peak.allocator))
      points.push_back({peak.allocator, &samples[sample], &samples[origin]});
  }
  return points;
}

std::vector<BlockRow> findBlocks(HostSet& hostSet) {
  std::vector<BlockRow> blocks;
  for (const SampleRow& peak : findPeaks(hostSet)) {
    for (const PeakBlock& block :
         findPeakBlocks(hostSet, *peak.allocator, 0, "not traced to an allocation"))
      blocks.push_back({block, peak.allocator});
  }
  return blocks;
}

Allocation blockOf(HostSet& hostSet, const SampleRow& row) {
  return describeAllocation(hostSet.trace(), hostSet.roles(),
                            hostSet.trace().event(row.origin->event));
}

}  // namespace

Table memoryPeaksTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<SampleRow> table(request.rows(findPeaks));
  table.text("allocator", "Allocator", [](auto& row) { return row.allocator->name; });
  table.text("host", "Host", [trace](auto& row) {
    return trace->hosts[trace->processes[row.allocator->process].host].name;
  });
  table.bytes("peak_bytes", "Peak", [](auto& row) { return row.sample->bytesInUse; });
  table.bytes("free_bytes", "Free",
              [trace](auto& row) { return freeBytesAt(*trace, *row.sample); });
  table
      .percent("fragmentation_percent", "Fragmentation",
               [trace](auto& row) {
                 return 100 *
                        fieldOf(*trace, trace->event(row.sample->event), Field::kFragmentation)
                            .number()
                            .value_or(kUnknown);
               })
      .detail();
  table.time("time_ms", "Time",
             [trace](auto& row) { return trace->event(row.sample->event).start; });
  table
      .flag("relative", "Counts from the recording's start",
            [](auto& row) { return row.allocator->relative; })
      .detail();
  table.event([](auto& row) { return row.sample->event; });
  return table.finish();
}

Table memoryTimelineTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  HostSet* hostSet = &request.hostSet;
  TableBuilder<SampleRow> table(request.rows(findChartPoints));
  table.text("allocator", "Allocator", [](auto& row) { return row.allocator->name; });
  table.text("host", "Host", [trace](auto& row) {
    return trace->hosts[trace->processes[row.allocator->process].host].name;
  });
  table.time("time_ms", "Time",
             [trace](auto& row) { return trace->event(row.sample->event).start; });
  table.bytes("used_bytes", "In use", [](auto& row) { return row.sample->bytesInUse; });
  table.bytes("free_bytes", "Free",
              [trace](auto& row) { return freeBytesAt(*trace, *row.sample); });
  table.flag("allocates", "Allocates", [](auto& row) { return row.sample->isAllocation; }).detail();
  table.text("op", "Op", [hostSet](auto& row) { return blockOf(*hostSet, row).op; });
  table
      .bytes("block_bytes", "Block",
             [hostSet](auto& row) { return blockOf(*hostSet, row).allocationBytes; })
      .detail();
  table.event([](auto& row) { return row.sample->event; });
  return table.finish();
}

Table peakBlocksTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<BlockRow> table(request.rows(findBlocks));
  table.text("op", "Op", [](auto& row) { return row.allocation.op; });
  table.text("allocator", "Allocator", [](auto& row) { return row.allocator->name; });
  table.text("host", "Host", [trace](auto& row) {
    return trace->hosts[trace->processes[row.allocator->process].host].name;
  });
  table.bytes("total_bytes", "Held",
              [](auto& row) { return row.allocation.allocationBytes * row.count; });
  table.count("blocks", "Blocks", &BlockRow::count);
  table.bytes("block_bytes", "Block", [](auto& row) { return row.allocation.allocationBytes; });
  table
      .bytes("requested_bytes", "Requested",
             [](auto& row) { return row.allocation.requestedBytes; })
      .detail();
  table.text("region", "Region", [](auto& row) { return row.allocation.region; }).detail();
  table
      .text("type", "Type",
            [](auto& row) {
              return row.allocation.dataType == "INVALID" ? "" : row.allocation.dataType;
            })
      .detail();
  table.text("shape", "Shape", [](auto& row) { return row.allocation.shape; });
  table.event([](auto& row) {
    return row.sample == kNoSample ? kNoEvent : row.allocator->samples[row.sample].event;
  });
  return table.finish();
}

}  // namespace tracelane
