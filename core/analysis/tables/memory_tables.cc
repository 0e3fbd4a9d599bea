#include "core/analysis/summaries/peak_blocks.h"
#include "core/analysis/tables/catalog.h"
#include "core/base/ordering.h"
#include "core/model/memory/memory_maps.h"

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

struct PeakRow {
  std::string_view allocator;
  std::string_view host;
  double peakBytes = 0;
  double freeBytes = kUnknown;
  // In use when the recording began.
  double startBytes = kUnknown;
  double fragmentation = kUnknown;
  PicoSum time = kUnknown;
  size_t moment = 0;
  bool isRelative = false;
  EventId event = kNoEvent;
};

double bytesAtStart(const Trace& trace, const Roles& roles, const Allocator& allocator) {
  const std::vector<MemorySample>& samples = allocator.samples;
  const auto recorded =
      std::partition_point(samples.begin(), samples.end(), [&](const MemorySample& sample) {
        return static_cast<bool>(
            fieldOf(trace, trace.event(sample.event), Field::kPredatesRecording));
      });
  if (recorded != samples.begin()) return static_cast<double>(recorded[-1].bytesInUse);
  if (allocator.relative) return kUnknown;
  const int64_t first =
      describeAllocation(trace, roles, trace.event(recorded->event)).allocationBytes;
  return static_cast<double>(recorded->bytesInUse + (recorded->isAllocation ? -first : first));
}

// Without an allocator, the peaks that the compiler planned.
std::vector<PeakRow> describePeaks(HostSet& hostSet) {
  const Trace& trace = hostSet.trace();
  std::vector<PeakRow> rows;
  for (const SampleRow& peak : findPeaks(hostSet)) {
    const Allocator& allocator = *peak.allocator;
    const Event event = trace.event(peak.sample->event);
    const std::optional<int64_t> free = freeBytesAt(trace, *peak.sample);
    rows.push_back(
        {allocator.name, trace.hosts[trace.processes[allocator.process].host].name,
         static_cast<double>(peak.sample->bytesInUse), free ? static_cast<double>(*free) : kUnknown,
         bytesAtStart(trace, hostSet.roles(), allocator),
         fieldOf(trace, event, Field::kFragmentation).number().value_or(kUnknown),
         static_cast<PicoSum>(event.start), allocator.peak, allocator.relative, event.id});
  }
  if (!rows.empty()) return rows;
  for (const MemoryMap* map : memoryMaps(hostSet)) {
    rows.push_back({.allocator = map->name,
                    .peakBytes = static_cast<double>(map->peakBytes()),
                    .freeBytes = static_cast<double>(map->reservedBytes[0] - map->peakBytes()),
                    .moment = map->peak});
  }
  sortBy(rows, [](const PeakRow& row) { return -row.peakBytes; });
  return rows;
}

}  // namespace

Table memoryPeaksTable(const TableRequest& request) {
  TableBuilder<PeakRow> table(request.rows(describePeaks));
  table.text("allocator", "Allocator", &PeakRow::allocator);
  table.text("host", "Host", &PeakRow::host);
  table.bytes("peak_bytes", "Peak", &PeakRow::peakBytes);
  table.bytes("free_bytes", "Free", &PeakRow::freeBytes);
  table.bytes("reserved_bytes", "Reserved",
              [](auto& row) { return row.peakBytes + row.freeBytes; });
  table.bytes("start_bytes", "At the start", &PeakRow::startBytes);
  table
      .percent("fragmentation_percent", "Fragmentation",
               [](auto& row) { return 100 * row.fragmentation; })
      .detail();
  table.time("time_ms", "Time", &PeakRow::time);
  table.add("moment", "Moment", Unit::kId, &PeakRow::moment).detail();
  table.flag("relative", "Counts from the recording's start", &PeakRow::isRelative).detail();
  table.event(&PeakRow::event);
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
