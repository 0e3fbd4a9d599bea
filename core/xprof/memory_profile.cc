#include <algorithm>
#include <tuple>

#include "core/analysis/summaries/peak_blocks.h"
#include "core/base/numbers.h"
#include "core/base/ordering.h"
#include "core/model/memory/allocation.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

// Proto JSON has 64-bit integers as text.
void writeInteger(JsonWriter& out, std::string_view key, std::optional<int64_t> value) {
  out.key(key);
  if (value) {
    out.value(std::to_string(*value));
  } else {
    out.null();
  }
}

struct BlockRow : Allocation {
  std::string allocator;
  int count;
  EventId event;
};

class AllocatorReport {
 public:
  AllocatorReport(HostSet& hostSet, HostId host, const Allocator& allocator)
      : trace_(hostSet.trace()),
        roles_(hostSet.roles()),
        membership_(hostSet.model().membership(host)),
        allocator_(allocator),
        samples_(allocator.samples),
        offset_(trace_.hosts[host].clock.offset),
        peak_(trace_.event(samples_[allocator.peak].event)),
        isTorch_(means(trace_.name(peak_), Meaning::kMemoryChange)),
        replaysStep_(!isTorch_ && hostSet.model().steps(host).source == StepSource::kHostMarkers) {
    blocks_ = findPeakBlocks(
        hostSet, allocator, firstReplayed(),
        isTorch_ ? "not traced to an allocation" : "unused preallocated device memory");
  }

  void write(JsonWriter& out) const {
    out.beginObject().key("memoryProfileSnapshots").beginArray();
    for (const PeakBlock& block : blocks_) {
      if (block.sample != kNoSample) writeSnapshot(out, block.sample, block.sample);
    }
    writeSummary(out.endArray().key("profileSummary"));
    out.key("activeAllocations").beginArray();
    int64_t snapshots = 0;
    int64_t specials = 0;
    for (const PeakBlock& block : blocks_) {
      const bool special = block.sample == kNoSample;
      writeInteger(out.beginObject(), "snapshotIndex", special ? -++specials : snapshots++);
      writeInteger(out, "specialIndex", special ? specials - 1 : -1);
      writeInteger(out, "numOccurrences", block.count);
      out.field("event", eventOf(block)).endObject();
    }
    out.endArray().key("specialAllocations").beginArray();
    for (const PeakBlock& block : blocks_) {
      if (block.sample == kNoSample) writeActivity(out, block.allocation, kNoSample);
    }
    writeTimeline(out.endArray().key("sampledTimelineSnapshots"));
    out.endObject();
  }

  void addRows(std::vector<BlockRow>& rows, const std::string& id) const {
    for (const PeakBlock& block : blocks_)
      rows.push_back({block.allocation, id, block.count, eventOf(block)});
  }

 private:
  [[nodiscard]] EventId eventOf(const PeakBlock& block) const {
    return block.sample == kNoSample ? peak_.id : samples_[block.sample].event;
  }
  [[nodiscard]] Allocation allocationOf(size_t sample) const {
    return describeAllocation(trace_, roles_, trace_.event(samples_[sample].event));
  }
  [[nodiscard]] StepIndex stepOf(size_t sample) const {
    return membership_.step(samples_[sample].event);
  }

  // For an XSpace with step markers, blocks from before the peak's step are summed as one, as XProf
  // does.
  [[nodiscard]] size_t firstReplayed() const {
    const StepIndex step = stepOf(allocator_.peak);
    size_t first = 0;
    while (replaysStep_ && step != kNoStep && stepOf(first) != step) ++first;
    return first;
  }

  void writeStats(JsonWriter& out, size_t sample, std::optional<int64_t> peakBytes) const {
    const Event event = trace_.event(samples_[sample].event);
    const int64_t inUse = samples_[sample].bytesInUse;
    const int64_t stack = boundedBytes(fieldOf(trace_, event, Field::kStackBytes));
    writeInteger(out.beginObject(), "stackReservedBytes", stack);
    writeInteger(out, "heapAllocatedBytes", inUse - stack);
    writeInteger(out, "freeMemoryBytes", freeBytesAt(trace_, samples_[sample]));
    out.field("fragmentation",
              tidy(fieldOf(trace_, event, Field::kFragmentation).number().value_or(kUnknown)));
    writeInteger(
        out, "peakBytesInUse",
        peakBytes ? peakBytes : fieldOf(trace_, event, Field::kLifetimePeakBytes).integer());
    out.endObject();
  }

  void writeActivity(JsonWriter& out, const Allocation& allocation, size_t sample) const {
    const bool special = sample == kNoSample;
    const StepIndex step = stepOf(special ? allocator_.peak : sample);
    std::string address;
    appendUnsigned(address, special ? 0 : samples_[sample].address);
    out.beginObject().field(
        "memoryActivity", special || samples_[sample].isAllocation ? "ALLOCATION" : "DEALLOCATION");
    writeInteger(out, "requestedBytes", allocation.requestedBytes);
    writeInteger(out, "allocationBytes", allocation.allocationBytes);
    out.field("address", address).field("tfOpName", allocation.op);
    writeInteger(out, "stepId", step == kNoStep ? -1 : int64_t{step});
    out.field("regionType", allocation.region).field("dataType", allocation.dataType);
    out.field("tensorShape", allocation.shape).endObject();
  }

  // A free is described by `origin`, the sample that allocated its block.
  void writeSnapshot(JsonWriter& out, size_t sample, size_t origin) const {
    writeInteger(out.beginObject(), "timeOffsetPs", samples_[sample].sinceHostStart + offset_);
    writeStats(out.key("aggregationStats"), sample, {});
    writeActivity(out.key("activityMetadata"), allocationOf(origin), sample);
    out.field("event", samples_[sample].event).endObject();
  }

  void writeSummary(JsonWriter& out) const {
    const MemorySample& peak = samples_[allocator_.peak];
    const std::optional<int64_t> free = freeBytesAt(trace_, peak);
    writeInteger(
        out.beginObject(), "peakBytesUsageLifetime",
        fieldOf(trace_, trace_.event(samples_.back().event), Field::kLifetimePeakBytes).integer());
    writeStats(out.key("peakStats"), allocator_.peak, peak.bytesInUse);
    writeInteger(out, "peakStatsTimePs", peak.sinceHostStart + offset_);
    writeInteger(out, "memoryCapacity", free ? std::optional(*free + peak.bytesInUse) : free);
    out.endObject();
  }

  void writeTimeline(JsonWriter& out) const {
    out.beginArray();
    for (const ChartSample& point : chartSamples(allocator_))
      writeSnapshot(out, point.sample, point.origin);
    out.endArray();
  }

  const Trace& trace_;
  const Roles& roles_;
  const Membership& membership_;
  const Allocator& allocator_;
  const std::vector<MemorySample>& samples_;
  Picos offset_;
  EventRef peak_;
  bool isTorch_;
  bool replaysStep_;
  std::vector<PeakBlock> blocks_;
};

Report run(HostSet& hostSet, const ToolOptions&) {
  Report report;
  std::vector<BlockRow> rows;
  JsonWriter out;
  JsonWriter ids;
  out.beginObject().key("memoryProfilePerAllocator").beginObject();
  ids.beginArray();
  for (const HostId host : hostSet.hosts()) {
    for (const Allocator& allocator : hostSet.model().allocators(host)) {
      const std::string id = hostSet.hosts().size() == 1
                                 ? allocator.name
                                 : hostSet.trace().hosts[host].name + "/" + allocator.name;
      const AllocatorReport allocatorReport(hostSet, host, allocator);
      allocatorReport.write(out.key(id));
      allocatorReport.addRows(rows, id);
      ids.value(id);
    }
  }
  out.endObject().field("numHosts", hostSet.hosts().size());
  out.key("memoryIds").raw(ids.endArray().take()).field("version", 1).key("hloModules").raw("[]");
  report.json = out.endObject().take();
  TableBuilder<BlockRow> table(std::move(rows));
  table.text("allocator", "Allocator", &BlockRow::allocator);
  table.text("operation", "Operation", &BlockRow::op);
  table.number("allocation_bytes", "Allocated (bytes)", &BlockRow::allocationBytes);
  table.number("requested_bytes", "Requested (bytes)", &BlockRow::requestedBytes);
  table.number("occurrences", "Occurrences", &BlockRow::count);
  table.text("region_type", "Region type", &BlockRow::region);
  table.text("data_type", "Data type", &BlockRow::dataType);
  table.text("shape", "Shape", &BlockRow::shape);
  table.event(&BlockRow::event);
  report.tables.emplace_back("Alive at the peak", table.finish());
  return report;
}

}  // namespace

extern const Tool kMemoryProfile{"memory_profile", "Memory", missingAllocations, run};

}  // namespace tracelane
