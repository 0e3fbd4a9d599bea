// What the GPUs did, and waited for.

#include <array>

#include "core/base/note_types.h"
#include "core/base/wording.h"
#include "core/import/nsight/nsight_export.h"

namespace tracelane {
namespace {

// Every table of device work starts with these.
enum Column : uint8_t { kStart, kEnd, kPid, kDevice, kStream, kCorrelation, kOwn };

constexpr std::array<std::string_view, 8> kMemoryKinds = {
    "Pageable", "Pinned",        "Device",         "Array",
    "Managed",  "Device Static", "Managed Static", "Unknown"};
// An array is on the device, and unified memory moves as other memory does.
constexpr std::array<std::string_view, 14> kCopyKinds = {"",     "HtoD", "DtoH", "HtoD", "DtoH",
                                                         "DtoD", "DtoD", "DtoD", "DtoD", "HtoH",
                                                         "PtoP", "HtoD", "DtoH", "DtoD"};
constexpr std::array<std::string_view, 5> kWaitKinds = {"Sync", "Event Sync", "Stream Wait Event",
                                                        "Stream Sync", "Context Sync"};

std::string_view nameIn(std::span<const std::string_view> names, const SqliteCell& cell,
                        std::string_view unknown = "Unknown") {
  return cell.isNumber() && cell.bits() < names.size() ? names[static_cast<size_t>(cell.bits())]
                                                       : unknown;
}

class DeviceReader {
 public:
  explicit DeviceReader(NsightExport& file) : file_(&file), words_(&file.words) {}

  void readKernels() {
    enum : uint8_t {
      kName = kOwn,
      kShortName,
      kGrid,
      kBlock = kGrid + 3,
      kRegisters = kBlock + 3,
      kStaticShared,
      kDynamicShared,
      kGraphNode
    };
    const StringId graphNodeKey = intern("graph node id");
    file_->tables.scan(
        "CUPTI_ACTIVITY_KIND_KERNEL",
        {"start", "end", "globalPid", "deviceId", "streamId", "correlationId", "demangledName",
         "shortName", "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ", "registersPerThread",
         "staticSharedMemory", "dynamicSharedMemory", "graphNodeId"},
        [&](SqliteRow row) {
          ArgList& args = begin(row);
          const auto addSizes = [&](StringId key, size_t at) {
            if (!row[at].isNull())
              args.dimensions(key, {row[at].integer, row[at + 1].integer, row[at + 2].integer});
          };
          addSizes(words_->grid, kGrid);
          addSizes(words_->block, kBlock);
          if (!row[kRegisters].isNull()) args.integer(words_->registers, row[kRegisters].integer);
          if (!row[kStaticShared].isNull())
            args.integer(words_->sharedBytes, static_cast<int64_t>(row[kStaticShared].bits() +
                                                                   row[kDynamicShared].bits()));
          if (row[kGraphNode].integer != 0) args.integer(graphNodeKey, row[kGraphNode].integer);
          if (const NcclCall* call =
                  file_->nccl.callOf(pairKey(pidOf(row), row[kCorrelation].bits())))
            addCollective(*call);
          add(row, {file_->tables.name(row[row[kName].isNull() ? kShortName : kName].integer),
                    words_->kernel});
        });
  }

  void readCopies() {
    enum : uint8_t { kBytes = kOwn, kKind, kSource, kTarget };
    KeyTable names;
    file_->tables.scan(
        "CUPTI_ACTIVITY_KIND_MEMCPY",
        {"start", "end", "globalPid", "deviceId", "streamId", "correlationId", "bytes", "copyKind",
         "srcKind", "dstKind"},
        [&](SqliteRow row) {
          const std::array parts = {nameIn(kCopyKinds, row[kKind], ""),
                                    nameIn(kMemoryKinds, row[kSource]),
                                    nameIn(kMemoryKinds, row[kTarget])};
          const uint64_t key =
              mixHash(mixHash(hashBytes(parts[0]), hashBytes(parts[1])), hashBytes(parts[2]));
          if (names.slot(key) == nullptr)
            names.add(key,
                      intern(sentence("Memcpy {} ({} -> {})", {parts[0], parts[1], parts[2]})));
          begin(row).integer(words_->bytes, row[kBytes].integer);
          add(row, {names.find(key), words_->copy});
        });
    const StringId fillName = intern("Memset (Device)");
    file_->tables.scan(
        "CUPTI_ACTIVITY_KIND_MEMSET",
        {"start", "end", "globalPid", "deviceId", "streamId", "correlationId", "bytes"},
        [&](SqliteRow row) {
          begin(row).integer(words_->bytes, row[kBytes].integer);
          add(row, {fillName, words_->fill});
        });
  }

  void readGraphs() {
    file_->tables.scan(
        "CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
        {"start", "end", "globalPid", "deviceId", "streamId", "correlationId", "graphId"},
        [&](SqliteRow row) {
          file_->draft.notes.add(note::kOpaqueGraphs);
          begin(row);
          add(row, {intern("CUDA graph " + std::to_string(row[kOwn].integer)), words_->kernel});
        });
  }

  void readWaits() {
    enum : uint8_t { kKind = kOwn, kEventId, kSyncId };
    constexpr int64_t kStreamWaitsKind = 2;
    struct Mark {
      int64_t stream = 0;
      int64_t correlation = 0;
    };
    KeyTable index;
    std::vector<Mark> marks;
    const auto keyOf = [&](SqliteRow row) {
      return pairKey(mixHash(pidOf(row) + 1, row[kEventId].bits()), row[kSyncId].bits());
    };
    // An event is recorded many times. Without the id of the recording, a wait cannot be paired.
    file_->tables.scan(
        "CUPTI_ACTIVITY_KIND_CUDA_EVENT",
        {"", "", "globalPid", "deviceId", "streamId", "correlationId", "", "eventId",
         "eventSyncId"},
        [&](SqliteRow row) {
          if (!row[kSyncId].isNull())
            itemFor(keyOf(row), index, marks) = {row[kStream].integer, row[kCorrelation].integer};
        });
    const StringId streamKey = intern("wait_on_stream");
    const StringId markKey = intern("wait_on_cuda_event_record_corr_id");
    file_->tables.scan(
        "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION",
        {"start", "end", "globalPid", "deviceId", "streamId", "correlationId", "syncType",
         "eventId", "eventSyncId"},
        [&](SqliteRow row) {
          ArgList& args = begin(row);
          if (const uint32_t mark = index.find(keyOf(row)); mark != KeyTable::kAbsent)
            args.integer(streamKey, marks[mark].stream).integer(markKey, marks[mark].correlation);
          // On its stream, a wait of the host would lie around the kernels that it waits for.
          const int64_t stream = row[kKind].integer == kStreamWaitsKind ? streamOf(row) : -1;
          add(row, {intern(nameIn(kWaitKinds, row[kKind], kWaitKinds[0])), words_->wait}, stream);
        });
  }

 private:
  StringId intern(std::string_view text) { return words_->strings.intern(text); }
  // The highest id stands for no stream.
  static int64_t streamOf(SqliteRow row) {
    return row[kStream].integer == UINT32_MAX ? -1 : row[kStream].integer;
  }

  // A table without the column has one process, which is the one that made the calls.
  uint64_t pidOf(SqliteRow row) {
    if (!row[kPid].isNull() || file_->timeline.groups().empty())
      return NsightExport::pidOf(row[kPid].bits());
    return file_->timeline.groups().front().pid;
  }

  ArgList& begin(SqliteRow row) {
    ArgList& args = file_->args.clear()
                        .integer(words_->device, row[kDevice].integer)
                        .integer(words_->stream, streamOf(row));
    return row[kCorrelation].isNull()
               ? args
               : args.integer(words_->correlation, row[kCorrelation].integer);
  }

  void add(SqliteRow row, const EventHead& head) { add(row, head, streamOf(row)); }

  void add(SqliteRow row, const EventHead& head, int64_t stream) {
    TimelineBuilder& timeline = file_->timeline;
    TimelineBuilder::Lane& lane =
        timeline.lane(timeline.gpu(pidOf(row), row[kDevice].bits()), static_cast<uint64_t>(stream));
    if (stream < 0) lane.name = "Waits of the host";
    file_->add(lane, row[kStart].integer, row[kEnd].integer, head);
  }

  void addCollective(const NcclCall& call) {
    ArgList& args = file_->args;
    args.integer(intern("In msg nelems"), call.payload.bytes).text(intern("dtype"), intern("Byte"));
    if (call.name != kEmptyString) args.text(intern("Collective name"), call.name);
    if (call.payload.rankCount > 0) args.integer(intern("Group size"), call.payload.rankCount);
    if (call.payload.communicator != 0)
      args.text(intern("Process Group Name"), intern(std::to_string(call.payload.communicator)));
  }

  NsightExport* file_;
  const GpuWords* words_;
};

}  // namespace

void readDeviceWork(NsightExport& file) {
  DeviceReader reader(file);
  reader.readKernels();
  reader.readCopies();
  reader.readGraphs();
  reader.readWaits();
}

}  // namespace tracelane
