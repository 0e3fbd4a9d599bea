#include "core/import/json/json_tracks.h"

#include <utility>

#include "core/base/numbers.h"
#include "core/dialects/meanings.h"
#include "core/import/importers.h"
#include "core/store/timings.h"

namespace tracelane {
namespace {

constexpr std::array<std::string_view, 6> kDeviceCategories = {"kernel", "gpu_memcpy", "gpu_memset",
                                                               "Kernel", "Memcpy",     "Memset"};

std::string nameOr(const JsonTracks::Labelled& item, std::string_view noun) {
  if (!item.name.empty()) return item.name;
  if (item.key.empty()) return std::string(noun);
  return parseInteger(item.key) ? std::string(noun) + " " + item.key : item.key;
}

int64_t sortIndexOf(const JsonTracks::Labelled& item) {
  return item.sortIndex.value_or(parseInteger(item.key).value_or(INT32_MAX));
}

}  // namespace

JsonTracks::Thread& JsonTracks::findThread(const JsonEvent& event, uint64_t offset) {
  return findThread(ArgValue(event.pid, draft_->strings()).toString(),
                    ArgValue(event.tid, draft_->strings()).toString(), offset);
}

JsonTracks::Thread& JsonTracks::findThread(const std::string& pid, const std::string& tid,
                                           uint64_t offset) {
  Thread*& thread = threadOfKey_[std::to_string(pid.size()) + ':' + pid + tid];
  if (thread != nullptr) return *thread;
  draft_->countTrack(offset);
  JsonProcess*& process = processOfKey_[pid];
  if (process == nullptr) {
    process = &processes_.emplace_back();
    process->key = pid;
  }
  thread = process->threads.emplace_back(&threads_.emplace_back());
  thread->key = tid;
  thread->process = process;
  return *thread;
}

TrackBuilder& JsonTracks::builder(std::map<std::string, TrackBuilder>& byName,
                                  const std::string& name, uint64_t offset) {
  const auto [entry, added] = byName.try_emplace(name, draft_->types());
  if (added) draft_->countTrack(offset);
  return entry->second;
}

void JsonTracks::applyMetadata(const JsonEvent& event, uint64_t offset) {
  const StringPool& strings = draft_->strings();
  const std::string_view what = strings[event.head.name];
  if (!what.starts_with("thread_") && !what.starts_with("process_")) return;
  Thread& owner = thread(event, offset);
  Labelled& target = what.starts_with("thread_") ? static_cast<Labelled&>(owner) : *owner.process;
  for (const RawArg& arg : event.args) {
    if (arg.tag.place != ArgPlace::kArgs) continue;
    const ArgValue value(arg, strings);
    const std::string_view key = strings[arg.tag.key];
    if (what.ends_with("_name") && key == "name") target.name = value.toString();
    if (what.ends_with("_sort_index") && key == "sort_index") target.sortIndex = value.integer();
    if (what == "process_labels" && key == "labels") owner.process->labels = value.toString();
  }
}

std::vector<Track> JsonTracks::takeAsPart() {
  std::vector<Track> tracks;
  const auto add = [&](TrackBuilder& events, TrackKind kind, const JsonProcess& process,
                       const std::string& name) {
    Track& track = tracks.emplace_back(std::move(events).finish());
    track.kind = kind;
    track.key = process.key;
    track.name = name;
  };
  for (Thread& thread : threads_) {
    add(builder(thread.slices), TrackKind::kSlices, *thread.process, thread.key);
    if (thread.flows) add(*thread.flows, TrackKind::kFlow, *thread.process, thread.key);
  }
  for (JsonProcess& process : processes_) {
    for (auto& [name, events] : process.asyncs) add(events, TrackKind::kAsync, process, name);
    for (auto& [name, events] : process.counters) add(events, TrackKind::kCounter, process, name);
  }
  return tracks;
}

void JsonTracks::appendPart(std::vector<Track>& tracks, uint64_t offset) {
  for (Track& track : tracks) {
    TrackBuilder* own = nullptr;
    if (track.kind == TrackKind::kAsync || track.kind == TrackKind::kCounter) {
      JsonProcess& process = *processOfKey_.at(track.key);
      own = &builder(track.kind == TrackKind::kAsync ? process.asyncs : process.counters,
                     track.name, offset);
    } else {
      Thread& thread = findThread(track.key, track.name, offset);
      if (track.rows.empty()) continue;
      own = &builder(track.kind == TrackKind::kFlow ? thread.flows : thread.slices);
    }
    track.key.clear();
    own->addRun(std::move(track));
  }
}

void JsonTracks::finish(const Clock& clock) {
  for (JsonProcess& process : processes_) finishProcess(process, clock);
}

void JsonTracks::finishProcess(JsonProcess& source, const Clock& clock) {
  const auto id = static_cast<ProcessId>(draft_->processes.size());
  bool hasTracks = source.untimed != nullptr;
  bool hasDeviceWork = false;
  const auto add = [&](Track track, std::string name, TrackKind kind, int64_t sortIndex) {
    track.name = std::move(name);
    track.kind = kind;
    track.process = id;
    track.sortIndex = sortIndex;
    hasTracks = true;
    return draft_->addTrack(std::move(track), clock);
  };

  for (Thread* thread : source.threads) {
    if (!thread->slices && !thread->flows) continue;
    Track slices = std::move(builder(thread->slices)).finish();
    thread->slices.reset();
    slices.key = thread->key;
    const bool isStream = holdsDeviceWork(slices);
    hasDeviceWork = hasDeviceWork || isStream;
    const std::string name = nameOr(*thread, isStream ? "Stream" : "Thread");
    const TrackId slicesId = add(std::move(slices), name, TrackKind::kSlices, sortIndexOf(*thread));
    if (!thread->flows) continue;
    Track flows = std::move(*thread->flows).finish();
    flows.key = thread->key;
    flows.flowsOf = slicesId;
    add(std::move(flows), name + " (flows)", TrackKind::kFlow, sortIndexOf(*thread));
  }
  for (auto& [name, events] : source.asyncs) {
    add(std::move(events).finish(), name, TrackKind::kAsync, INT32_MAX);
  }
  for (auto& [name, events] : source.counters) {
    add(std::move(events).finish(), name, TrackKind::kCounter, INT32_MAX);
  }
  if (source.untimed) draft_->addUntimedTrack(std::move(*source.untimed), id);
  if (!hasTracks) return;

  Process& process = draft_->processes.emplace_back();
  draft_->pairedEntryCounts.push_back(source.pairedEntryCount);
  process.key = source.key;
  process.name = nameOr(source, hasDeviceWork ? "GPU" : "Process");
  if (!source.labels.empty()) process.name += " (" + source.labels + ")";
  process.sortIndex = sortIndexOf(source);
  process.kind = processKindOf(process.name);
  if (hasDeviceWork || source.labels.starts_with("GPU") ||
      means(process.name, Meaning::kOtherAccelerator)) {
    process.kind = ProcessKind::kGpu;
  } else if (process.kind == ProcessKind::kOther && parseInteger(source.key)) {
    process.kind = ProcessKind::kHost;
  }
}

// Device work is the innermost thing on a stream, and the longest events are sample enough.
bool JsonTracks::holdsDeviceWork(const Track& track) const {
  for (const Row& row : track.rows) {
    for (const TypeId type : sampleOfTypes(row)) {
      const std::string_view category = draft_->strings()[draft_->types()[type].category];
      if (std::find(kDeviceCategories.begin(), kDeviceCategories.end(), category) !=
          kDeviceCategories.end()) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace tracelane
