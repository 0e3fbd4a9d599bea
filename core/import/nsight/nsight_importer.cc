// Nsight Systems' SQLite export. The file also holds the job's environment, command line and
// output, which may have secrets. The tables that hold those are never read.

#include <algorithm>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/nsight/nsight_export.h"

namespace tracelane {
namespace {

void checkIsExport(const NsightExport& file) {
  const auto& names = file.tables.names();
  if (names.contains("StringIds")) return;
  if (std::any_of(names.begin(), names.end(),
                  [](const std::string& name) { return name.starts_with("rocpd_"); })) {
    throw Error(
        "rocpd-database",
        "This is rocprofv3's database. Record with `rocprofv3 --output-format json`, or convert it "
        "with `rocpd convert -f pftrace -i FILE`, and open that.");
  }
  if (!file.draft.notes.all().empty())
    throw Error(
        "malformed",
        "This SQLite database is cut off or damaged before its list of tables. Copy it again.");
  throw Error(
      "not-a-trace",
      "This is a SQLite database, but no export of Nsight Systems: it has no table StringIds.");
}

// The tables list every process and thread of the machine, so only those with events are named.
void nameProcessesAndThreads(NsightExport& file) {
  std::map<uint64_t, Process*> processes;
  for (TimelineBuilder::Group& group : file.timeline.groups()) {
    if (!group.device) processes[group.pid] = &group.process;
  }
  file.tables.scan("PROCESSES", {"globalPid", "name"}, [&](SqliteRow row) {
    const auto found = processes.find(NsightExport::pidOf(row[0].bits()));
    // Some versions give the whole command line.
    std::string_view command = row[1].text;
    const std::string_view program = lastPart(takePart(command, " "), "/");
    if (found != processes.end() && !program.empty())
      found->second->name = excerpt(program) + ' ' + found->second->key;
  });

  std::map<std::pair<uint64_t, uint64_t>, TimelineBuilder::Lane*> threads;
  for (TimelineBuilder::Lane& lane : file.timeline.lanes()) {
    if (!lane.group->device && lane.kind == TrackKind::kSlices && lane.name.empty())
      threads[{lane.group->pid, lane.key}] = &lane;
  }
  file.tables.scan("ThreadNames", {"globalTid", "nameId"}, [&](SqliteRow row) {
    const auto found =
        threads.find({NsightExport::pidOf(row[0].bits()), NsightExport::tidOf(row[0].bits())});
    if (found != threads.end())
      found->second->name =
          excerpt(file.tables.text(row[1].integer)) + ' ' + std::to_string(found->second->key);
  });
}

void describeDevices(NsightExport& file) {
  constexpr int64_t kWarpThreads = 32;
  std::map<int64_t, int64_t> cudaIds;
  file.tables.scan("TARGET_INFO_CUDA_DEVICE", {"gpuId", "cudaId"},
                   [&](SqliteRow row) { cudaIds.try_emplace(row[0].integer, row[1].integer); });
  std::vector<DeviceEntry> devices;
  file.tables.scan(
      "TARGET_INFO_GPU",
      {"id", "name", "totalMemory", "computeMajor", "computeMinor", "smCount", "maxWarpsPerSm",
       "maxRegistersPerSm", "maxShmemPerSm"},
      [&](SqliteRow row) {
        const auto known = cudaIds.find(row[0].integer);
        if (known == cudaIds.end() && !cudaIds.empty()) return;
        devices.push_back({known != cudaIds.end() ? known->second : row[0].integer,
                           excerpt(row[1].text), row[2].integer, row[3].integer, row[4].integer,
                           row[5].integer, kWarpThreads, row[6].integer % 1024 * kWarpThreads,
                           row[7].integer, row[8].integer});
      });
  if (!devices.empty())
    file.draft.host.properties.push_back(deviceList(devices, file.draft.strings()));
}

// An export with --ts-normalize counts from 1970 already, which no session is long enough for.
std::optional<int64_t> wallClockZeroNs(NsightExport& file) {
  if (file.timeline.lastNs() > int64_t{1} << 60) return 0;
  std::optional<int64_t> zeroNs;
  file.tables.scan("TARGET_INFO_SESSION_START_TIME", {"utcEpochNs"},
                   [&](SqliteRow row) { zeroNs = row[0].integer; });
  return zeroNs;
}

void importExport(HostDraft& draft, RandomFile& source) {
  NsightExport file(draft, source);
  checkIsExport(file);
  const std::vector<OpenRange> open = readRanges(file);
  readHostCalls(file);
  readDeviceWork(file);
  readGpuMetrics(file);
  for (const OpenRange& range : open) {
    draft.notes.add(note::kBeginWithoutEnd, {}, draft.strings()[range.head.name]);
    file.args.items = range.args;
    file.add(*range.lane, range.startNs, std::max(range.startNs, file.timeline.lastNs()),
             range.head);
  }
  if (draft.host.eventCount == 0 && !draft.notes.all().empty()) {
    throw Error("no-events",
                "The export is cut off or damaged before its first event. Copy it again, or export "
                "the report again.");
  }
  nameProcessesAndThreads(file);
  describeDevices(file);
  file.timeline.finish(wallClockZeroNs(file));
  file.timeline.divideIntoRanks(file.nccl.ranks());
  file.tables.noteSkipped();
}

// A logdir may hold other databases. An export's list of tables may lie beyond its head.
bool looksLikeExport(std::string_view head) {
  return containsAny(head, {"StringIds", "CUPTI_ACTIVITY"}) ||
         (head.size() == kSniffBytes && !contains(head, "CREATE TABLE"));
}

}  // namespace

FormatReader nsightReader() {
  return {
      .recognises = [](Content content, std::string_view) { return content == Content::kSqlite; },
      .importInPlace = importExport,
      .isConvincing = looksLikeExport};
}

}  // namespace tracelane
