// The samples of --gpu-metrics-devices, as counters.

#include "core/base/text.h"
#include "core/import/nsight/nsight_export.h"

namespace tracelane {

void readGpuMetrics(NsightExport& file) {
  // The lowest byte of a type is the machine's number for a GPU, which a process may know by
  // another.
  std::map<uint64_t, TimelineBuilder::Group*> users;
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> machineIds;
  file.tables.scan("TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId"}, [&](SqliteRow row) {
    machineIds[{row[0].bits(), row[1].bits()}] = row[2].bits();
  });
  for (TimelineBuilder::Group& group : file.timeline.groups()) {
    if (!group.device) continue;
    const auto known = machineIds.find({static_cast<uint32_t>(group.pid), *group.device});
    users.try_emplace(known != machineIds.end() ? known->second : *group.device, &group);
  }
  std::map<uint64_t, StringId> names;
  file.tables.scan("TARGET_INFO_GPU_METRICS", {"typeId", "metricId", "metricName"},
                   [&](SqliteRow row) {
                     names[pairKey(row[0].bits(), row[1].bits())] =
                         file.draft.strings().intern(excerpt(row[2].text));
                   });
  file.tables.scan("GPU_METRICS", {"typeId", "metricId", "timestamp", "value"}, [&](SqliteRow row) {
    const uint64_t gpu = row[0].bits() & 0xff;
    const uint64_t key = pairKey(row[0].bits(), row[1].bits());
    const auto [name, isUnnamed] = names.try_emplace(key);
    if (isUnnamed)
      name->second = file.draft.strings().intern("Metric " + std::to_string(row[1].integer));
    // A GPU that no process used is shown with the first process.
    const auto user = users.find(gpu);
    std::deque<TimelineBuilder::Group>& groups = file.timeline.groups();
    TimelineBuilder::Group& group =
        user != users.end() ? *user->second
                            : file.timeline.process(groups.empty() ? 0 : groups.front().pid);
    TimelineBuilder::Lane& lane = file.timeline.lane(group, key, TrackKind::kCounter);
    if (lane.name.empty())
      lane.name = std::string(file.draft.strings()[name->second]) +
                  (group.device ? "" : " of GPU " + std::to_string(gpu));
    file.args.clear().number(file.words.value, row[3].number());
    file.add(lane, row[2].integer, row[2].integer, {name->second, kEmptyString, 'C'});
  });
}

}  // namespace tracelane
