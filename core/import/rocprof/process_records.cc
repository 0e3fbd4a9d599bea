#include "core/import/rocprof/process_records.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/importers.h"

namespace tracelane {
namespace {

uint32_t handleOf(JsonText id) { return static_cast<uint32_t>(id["handle"].integerOr0()); }

template <class Size>
std::array<Size, 3> sizesOf(JsonText sizes) {
  const auto along = [&](std::string_view axis) {
    return static_cast<Size>(sizes[axis].integerOr0());
  };
  return {along("x"), along("y"), along("z")};
}

}  // namespace

void ProcessRecords::readAgent(JsonText agent) {
  constexpr int64_t kGpuType = 2;
  if (agent["type"].integer() != kGpuType) return;
  // 90402 is gfx942, which PyTorch calls 9.4.
  const int64_t version = agent["gfx_target_version"].integerOr0();
  const std::string product = agent["product_name"].text();
  gpus_[handleOf(agent["id"])] = {
      .id = agent["logical_node_type_id"].integer().value_or(static_cast<int64_t>(gpus_.size())),
      .name = excerpt(product.empty() ? agent["name"].text() : product),
      .major = version / 10000,
      .minor = version / 100 % 100,
      .multiprocessors = agent["cu_count"].integerOr0(),
      .warpThreads = agent["wave_front_size"].integerOr0()};
}

void ProcessRecords::readKernelSymbol(JsonText symbol) {
  std::string name = symbol["formatted_kernel_name"].text();
  if (name.empty()) name = symbol["kernel_name"].text();
  if (name.ends_with(".kd")) name.resize(name.size() - 3);
  const auto count = [&](std::string_view key) {
    return static_cast<uint16_t>(symbol[key].integerOr0());
  };
  symbols_[static_cast<uint32_t>(symbol["kernel_id"].integerOr0())] = {
      std::move(name), count("arch_vgpr_count") + count("accum_vgpr_count")};
}

void ProcessRecords::readKind(JsonText kind) {
  std::vector<std::string>& names = operations_.emplace_back();
  std::string_view key;
  JsonText name;
  for (JsonText rest = kind["operations"]; rest.takeItem(key, name);) names.push_back(name.text());
}

void ProcessRecords::readMarkerText(JsonText entry) {
  markerTexts_[entry["key"].integerOr0()] = entry["value"].text();
}

void ProcessRecords::readField(std::string_view key, JsonText value, Record& record) {
  if (key == "start_timestamp") record.startNs = value.integerOr0();
  if (key == "end_timestamp") record.endNs = value.integerOr0();
  if (key == "correlation_id") record.correlation = value["internal"].integerOr0();
  if (key == "bytes" || key == "group_segment_size") record.bytes = value.integerOr0();
  if (key == "thread_id") record.thread = static_cast<uint32_t>(value.integerOr0());
  if (key == "stream_id") record.stream = handleOf(value);
  if (key == "queue_id") record.queue = handleOf(value);
  if (key == (record.list == List::kKernel ? "kernel_id" : "operation"))
    record.operation = static_cast<uint32_t>(value.integerOr0());
  if (key == "kind") record.kind = static_cast<uint8_t>(value.integerOr0());
  if (key == "agent_id" || key == "src_agent_id") record.agents[0] = handleOf(value);
  if (key == "dst_agent_id") record.agents[1] = handleOf(value);
  if (key == "grid_size") record.grid = sizesOf<uint32_t>(value);
  if (key == "workgroup_size") record.block = sizesOf<uint16_t>(value);
}

bool ProcessRecords::readRecord(std::string_view list, JsonText text) {
  constexpr std::array<std::string_view, 6> kLists = {"kernel_dispatch", "memory_copy", "hip_api",
                                                      "hsa_api",         "marker_api",  "rccl_api"};
  const auto index = std::find(kLists.begin(), kLists.end(), list) - kLists.begin();
  if (index == std::ssize(kLists)) return false;

  Record record{.list = static_cast<List>(index)};
  JsonText dispatch;
  std::string_view key;
  for (JsonText value; text.takeItem(key, value);) {
    if (key == "dispatch_info") dispatch = value;
    readField(key, value, record);
  }
  for (JsonText value; dispatch.takeItem(key, value);) readField(key, value, record);
  if (record.startNs == 0 && record.endNs == 0) return false;
  records_.push_back(record);
  return true;
}

class ProcessRecords::Writer {
 public:
  Writer(ProcessRecords& process, TimelineBuilder& timeline, HostDraft& draft)
      : process_(&process),
        timeline_(&timeline),
        draft_(&draft),
        words_{draft.strings()},
        args_(draft.strings()) {}

  void write(const Record& record) {
    args_.clear();
    if (record.list <= List::kRuntimeCall) args_.integer(words_.correlation, record.correlation);
    const EventHead head = describe(record);
    timeline_->add(laneOf(record), record.startNs, record.endNs, head, args_.items);
  }

 private:
  std::string_view operationOf(const Record& record) {
    const auto& kinds = process_->operations_;
    if (record.kind < kinds.size() && record.operation < kinds[record.kind].size())
      return kinds[record.kind][record.operation];
    draft_->notes.add(note::kNamesMissing, {}, "operations");
    return "unnamed call";
  }

  EventHead describe(const Record& record) {
    if (record.list == List::kKernel) return describeKernel(record);
    if (record.list == List::kCopy) {
      const bool fromGpu = process_->gpus_.contains(record.agents[0]);
      const bool toGpu = process_->gpus_.contains(record.agents[1]);
      args_.integer(words_.bytes, record.bytes);
      return {draft_->strings().intern(std::string("Memcpy ") + (fromGpu ? 'D' : 'H') + "to" +
                                       (toGpu ? 'D' : 'H')),
              words_.copy};
    }
    if (record.list == List::kMarker) {
      const auto text = process_->markerTexts_.find(record.correlation);
      const RangeName range =
          readRangeName(text != process_->markerTexts_.end() ? text->second : operationOf(record));
      return words_.headOfRange(range, internText(*draft_, range.name, 0), args_);
    }
    const StringId name = internText(*draft_, operationOf(record), 0);
    if (record.list == List::kCollectiveCall) return {name, words_.annotation};
    return {name, record.list == List::kRuntimeCall ? words_.runtimeCall : words_.driverCall};
  }

  EventHead describeKernel(const Record& record) {
    Symbol& symbol = process_->symbols_[record.operation];
    if (symbol.name.empty()) {
      draft_->notes.add(note::kNamesMissing, {}, "kernel_symbols");
      symbol.name = "kernel #" + std::to_string(record.operation);
    }
    if (symbol.interned == kNoString) symbol.interned = internText(*draft_, symbol.name, 0);
    // Other profilers count a grid in blocks.
    const auto blocks = [&](size_t axis) {
      return (int64_t{record.grid[axis]} + record.block[axis] - 1) /
             std::max<int64_t>(1, record.block[axis]);
    };
    args_.dimensions(words_.grid, {blocks(0), blocks(1), blocks(2)})
        .dimensions(words_.block, {record.block[0], record.block[1], record.block[2]});
    args_.integer(words_.registers, symbol.registers).integer(words_.sharedBytes, record.bytes);
    return {symbol.interned, words_.kernel};
  }

  TimelineBuilder::Lane& laneOf(const Record& record) {
    if (record.list > List::kCopy)
      return timeline_->lane(timeline_->process(process_->pid_), record.thread);
    auto gpu = process_->gpus_.find(record.agents[1]);
    if (gpu == process_->gpus_.end()) gpu = process_->gpus_.find(record.agents[0]);
    const auto device = static_cast<uint64_t>(gpu != process_->gpus_.end() ? gpu->second.id : 0);
    // Without a trace of HIP's calls, no stream is known, and the hardware's queue stands for it.
    constexpr uint64_t kFirstQueueKey = 1'000'000;
    const bool byQueue = record.stream == 0 && record.list == List::kKernel;
    TimelineBuilder::Lane& lane =
        timeline_->lane(timeline_->gpu(process_->pid_, device),
                        byQueue ? kFirstQueueKey + record.queue : record.stream);
    if (record.stream == 0 && lane.name.empty())
      lane.name = byQueue ? "Queue " + std::to_string(record.queue) : "Copies";
    return lane;
  }

  ProcessRecords* process_;
  TimelineBuilder* timeline_;
  HostDraft* draft_;
  GpuWords words_;
  ArgList args_;
};

void ProcessRecords::addTo(TimelineBuilder& timeline, HostDraft& draft) {
  if (records_.empty()) return;
  // A library may make hundreds of streams for a kernel or two each. Those go by their queues.
  constexpr size_t kManyStreams = 32;
  constexpr uint32_t kFewRecords = 4;
  std::map<uint32_t, uint32_t> countOfStream;
  for (const Record& record : records_) ++countOfStream[record.stream];
  for (Record& record : records_) {
    if (countOfStream.size() > kManyStreams && countOfStream[record.stream] <= kFewRecords)
      record.stream = 0;
  }

  Writer writer(*this, timeline, draft);
  for (; !records_.empty(); records_.pop_front()) writer.write(records_.front());
  std::vector<DeviceEntry> devices;
  for (const auto& [handle, gpu] : gpus_) devices.push_back(gpu);
  if (draft.host.properties.empty() && !devices.empty())
    draft.host.properties.push_back(deviceList(devices, draft.strings()));
}

}  // namespace tracelane
