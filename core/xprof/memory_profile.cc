#include <algorithm>
#include <tuple>

#include "core/base/numbers.h"
#include "core/base/ordering.h"
#include "core/model/memory/allocation.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

// Of the chart. The timeline's memory track has every sample.
constexpr size_t kTimelinePoints = 1000;
constexpr size_t kNoSample = SIZE_MAX;

// A block that is alive at the peak. One without a sample stands for memory of no known block.
struct Block {
  Allocation allocation;
  size_t sample = kNoSample;
  int count = 1;

  [[nodiscard]] auto order() const {
    return std::tuple(-allocation.allocationBytes, -allocation.requestedBytes, allocation.op,
                      allocation.region, std::string_view(allocation.dataType), allocation.shape);
  }
};

// Proto JSON has 64-bit integers as text.
void writeInteger(JsonWriter& out, std::string_view key, std::optional<int64_t> value) {
  out.key(key);
  if (value) {
    out.value(std::to_string(*value));
  } else {
    out.null();
  }
}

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
        isTorch_(trace_.name(peak_) == "[memory]"),
        replaysStep_(!isTorch_ && hostSet.model().steps(host).source == StepSource::kHostMarkers) {
    findBlocks();
  }

  void write(JsonWriter& out) const {
    out.beginObject().key("memoryProfileSnapshots").beginArray();
    for (const Block& block : blocks_) {
      if (block.sample != kNoSample) writeSnapshot(out, block.sample, block.sample);
    }
    writeSummary(out.endArray().key("profileSummary"));
    out.key("activeAllocations").beginArray();
    int64_t snapshots = 0;
    int64_t specials = 0;
    for (const Block& block : blocks_) {
      const bool special = block.sample == kNoSample;
      writeInteger(out.beginObject(), "snapshotIndex", special ? -++specials : snapshots++);
      writeInteger(out, "specialIndex", special ? specials - 1 : -1);
      writeInteger(out, "numOccurrences", block.count);
      out.field("event", eventOf(block)).endObject();
    }
    out.endArray().key("specialAllocations").beginArray();
    for (const Block& block : blocks_) {
      if (block.sample == kNoSample) writeActivity(out, block.allocation, kNoSample);
    }
    writeTimeline(out.endArray().key("sampledTimelineSnapshots"));
    out.endObject();
  }

  void addRows(Table& table, std::string_view id) const {
    for (const Block& block : blocks_) {
      const Allocation& allocation = block.allocation;
      table.row(eventOf(block)).text(id).text(allocation.op);
      table.numbers({static_cast<double>(allocation.allocationBytes),
                     static_cast<double>(allocation.requestedBytes),
                     static_cast<double>(block.count)});
      table.text(allocation.region).text(allocation.dataType).text(allocation.shape);
    }
  }

 private:
  [[nodiscard]] EventId eventOf(const Block& block) const {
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

  void findBlocks() {
    const int64_t stack = trace_.arg(peak_, "bytes_reserved").integer().value_or(0);
    int64_t unmapped = samples_[allocator_.peak].bytesInUse - stack;
    std::vector<Block> all;
    for (const size_t sample : allocator_.liveAtPeak(firstReplayed())) {
      unmapped -= all.emplace_back(Block{allocationOf(sample), sample}).allocation.allocationBytes;
    }
    const auto addSpecial = [&](const char* op, const char* region, int64_t bytes) {
      if (bytes > 0) all.push_back({{op, region, "unknown", "INVALID", bytes, bytes}});
    };
    addSpecial(isTorch_ ? "not traced to an allocation" : "unused preallocated device memory",
               "persist/dynamic", unmapped);
    addSpecial("stack", "stack", stack);
    for (const uint32_t at : sortedIndexes(
             all.size(), [&](uint32_t a, uint32_t b) { return all[a].order() < all[b].order(); })) {
      if (!blocks_.empty() && blocks_.back().order() == all[at].order()) {
        ++blocks_.back().count;
      } else {
        blocks_.push_back(all[at]);
      }
    }
  }

  // PyTorch's free memory is what its allocator holds but has not handed out.
  [[nodiscard]] std::optional<int64_t> freeBytes(const Event& event, int64_t inUse) const {
    if (!isTorch_) return trace_.arg(event, "bytes_available").integer();
    const int64_t reserved = trace_.arg(event, "Total Reserved").integer().value_or(0);
    return reserved >= inUse && reserved > 0 ? std::optional(reserved - inUse) : std::nullopt;
  }

  void writeStats(JsonWriter& out, size_t sample, std::optional<int64_t> peakBytes) const {
    const Event event = trace_.event(samples_[sample].event);
    const int64_t inUse = samples_[sample].bytesInUse;
    const int64_t stack = trace_.arg(event, "bytes_reserved").integer().value_or(0);
    writeInteger(out.beginObject(), "stackReservedBytes", stack);
    writeInteger(out, "heapAllocatedBytes", inUse - stack);
    writeInteger(out, "freeMemoryBytes", freeBytes(event, inUse));
    out.field("fragmentation",
              tidy(trace_.arg(event, "fragmentation").number().value_or(kUnknown)));
    writeInteger(out, "peakBytesInUse",
                 peakBytes ? peakBytes : trace_.arg(event, "peak_bytes_in_use").integer());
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
    const std::optional<int64_t> free = freeBytes(peak_, peak.bytesInUse);
    writeInteger(out.beginObject(), "peakBytesUsageLifetime",
                 trace_.arg(trace_.event(samples_.back().event), "peak_bytes_in_use").integer());
    writeStats(out.key("peakStats"), allocator_.peak, peak.bytesInUse);
    writeInteger(out, "peakStatsTimePs", peak.sinceHostStart + offset_);
    writeInteger(out, "memoryCapacity", free ? std::optional(*free + peak.bytesInUse) : free);
    out.endObject();
  }

  // Keeps the fullest moment of each run of samples.
  void writeTimeline(JsonWriter& out) const {
    const size_t points = std::min(kTimelinePoints, samples_.size());
    const size_t width = samples_.size() / points;
    const size_t narrowRuns = points * (width + 1) - samples_.size();
    KeyTable addresses;
    std::vector<size_t> allocatedBy;
    out.beginArray();
    for (size_t point = 0, at = 0; point < points; ++point) {
      size_t best = at;
      size_t origin = at;
      for (const size_t end = at + width + (point < narrowRuns ? 0 : 1); at < end; ++at) {
        // The sample's index plus one, or 0.
        size_t& allocation = itemFor(samples_[at].address, addresses, allocatedBy);
        if (samples_[at].isAllocation) allocation = at + 1;
        if (at > best && samples_[at].bytesInUse <= samples_[best].bytesInUse) continue;
        best = at;
        origin = allocation > 0 && !allocator_.relative ? allocation - 1 : at;
      }
      writeSnapshot(out, best, origin);
    }
    out.endArray();
  }

  const Trace& trace_;
  const Roles& roles_;
  const Membership& membership_;
  const Allocator& allocator_;
  const std::vector<MemorySample>& samples_;
  Picos offset_;
  Event peak_;
  bool isTorch_;
  bool replaysStep_;
  std::vector<Block> blocks_;
};

Report run(HostSet& hostSet, const ToolOptions&) {
  Report report;
  Table& table = report.tables.emplace_back(
      "Alive at the peak",
      "allocator|Allocator|s\noperation|Operation|s\nallocation_bytes|Allocated (bytes)\n"
      "requested_bytes|Requested (bytes)\noccurrences|Occurrences\nregion_type|Region type|s\n"
      "data_type|Data type|s\nshape|Shape|s");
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
      allocatorReport.addRows(table, id);
      ids.value(id);
    }
  }
  out.endObject().field("numHosts", hostSet.hosts().size());
  out.key("memoryIds").raw(ids.endArray().take()).field("version", 1).key("hloModules").raw("[]");
  report.json = out.endObject().take();
  return report;
}

std::string_view missing(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kMemory)) return {};
  return "The profile has no allocations. Record with profile_memory=True in PyTorch. JAX and "
         "TensorFlow record them for a GPU's or TPU's allocator, with host_tracer_level 2.";
}

}  // namespace

extern const Tool kMemoryProfile{"memory_profile", "Memory", missing, run};

}  // namespace tracelane
