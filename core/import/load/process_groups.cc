#include "core/import/load/process_groups.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "core/import/load/profile_paths.h"
#include "core/store/trace.h"

namespace tracelane {
namespace {

// Names and process ids come round again, above all in containers. So the longer the silence
// between two files, the more it takes to make them one process's.
constexpr double kLongestGapAfterRestartMs = 60e3;
constexpr double kLongestGapWithoutStepsMs = 3600e3;
constexpr double kLongestLifeMs = 24 * 3600e3;

// A device's last work may run on into the next recording.
bool comesAfter(const RecordedFile& last, const RecordedFile& next) {
  if (!last.endMs || !next.endMs) return *next.startMs > *last.startMs;
  const double shorterMs = std::min(*last.endMs - *last.startMs, *next.endMs - *next.startMs);
  return *next.startMs > *last.startMs && *last.endMs - *next.startMs <= shorterMs / 2;
}

bool continues(const RecordedFile& last, const RecordedFile& next) {
  const TraceHead& before = last.file->head.trace;
  const TraceHead& after = next.file->head.trace;
  if (!comesAfter(last, next) || before.worldSize != after.worldSize) return false;
  if (before.pid && after.pid && before.pid != after.pid) return false;

  const bool isSameWorker = last.file->label.worker == next.file->label.worker;
  const double gapMs = *next.startMs - last.endMs.value_or(*last.startMs);
  const bool isNextStage = isSameWorker && last.file->label.stage != next.file->label.stage;
  if (isNextStage || !before.firstStep || !after.firstStep) {
    return (isSameWorker || next.rank) && gapMs <= kLongestGapWithoutStepsMs;
  }
  if (*after.firstStep > *before.firstStep) return true;
  return isSameWorker && gapMs <= kLongestGapAfterRestartMs;
}

}  // namespace

std::vector<std::vector<size_t>> groupByProcess(std::span<const RecordedFile> files) {
  std::vector<size_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return files[a].startMs < files[b].startMs; });

  // A file can only continue the latest group of its folder and rank that has its name or its pid.
  using Key = std::tuple<std::string_view, std::optional<uint32_t>, std::string_view, double>;
  std::map<Key, size_t> latestGroup;
  std::vector<std::vector<size_t>> groups;
  for (const size_t index : order) {
    const RecordedFile& next = files[index];
    const Candidate& file = *next.file;
    std::vector<Key> keys;
    if (next.startMs && file.head.is(format::kJson) && !file.path.empty()) {
      keys.emplace_back(folderOf(file.path), next.rank, file.label.worker, 0);
      if (const auto pid = file.head.trace.pid) {
        keys.emplace_back(folderOf(file.path), next.rank, "", *pid);
      }
    }
    size_t chosen = groups.size();
    for (const Key& key : keys) {
      const auto found = latestGroup.find(key);
      if (found == latestGroup.end()) continue;
      const std::vector<size_t>& group = groups[found->second];
      const double lifeMs = *next.startMs - *files[group.front()].startMs;
      if (lifeMs > kLongestLifeMs || !continues(files[group.back()], next)) continue;
      chosen = found->second;
      break;
    }
    if (chosen == groups.size()) groups.emplace_back();
    groups[chosen].push_back(index);
    for (const Key& key : keys) latestGroup[key] = chosen;
  }
  std::sort(groups.begin(), groups.end());
  return groups;
}

}  // namespace tracelane
