#include "core/import/load/host_joining.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/import/load/process_groups.h"
#include "core/store/track_builder.h"

namespace tracelane {
namespace {

// Takes the hosts' tracks, and gives one for each thread, stream or series.
class Joiner {
 public:
  explicit Joiner(const EventTypes& types) : types_(&types) {}

  void add(LoadingHost& part, Picos offset) {
    std::vector<ProcessId> processIds;
    for (size_t id = 0; id < part.processes.size(); ++id) {
      const ProcessId joinedId = idOf(std::move(part.processes[id]));
      processIds.push_back(joinedId);
      if (id < part.pairedEntryCounts.size()) paired_[joinedId] += part.pairedEntryCounts[id];
    }
    std::vector<TrackId> trackIds;
    for (Track& track : part.tracks) {
      track.process = processIds[track.process];
      if (track.kind == TrackKind::kFlow) track.flowsOf = trackIds[track.flowsOf];
      if (track.kind != TrackKind::kUntimed) track.shift += offset;
      const TrackKey key(track.process, track.kind, track.key.empty() ? track.name : track.key);
      const auto [entry, isNew] =
          trackOfKey_.try_emplace(key, static_cast<TrackId>(pieces_.size()));
      if (isNew) pieces_.emplace_back();
      trackIds.push_back(entry->second);
      pieces_[entry->second].push_back(std::move(track));
    }
  }

  void moveInto(LoadingHost& joined) {
    joined.processes = std::move(processes_);
    joined.pairedEntryCounts = std::move(paired_);
    joined.tracks.clear();
    for (std::vector<Track>& pieces : pieces_) {
      joined.tracks.push_back(joinPieces(std::exchange(pieces, {})));
    }
  }

 private:
  using TrackKey = std::tuple<ProcessId, TrackKind, std::string>;

  ProcessId idOf(Process process) {
    const auto [entry, isNew] =
        processOfKey_.try_emplace(process.key, static_cast<ProcessId>(processes_.size()));
    if (isNew) {
      processes_.push_back(std::move(process));
      paired_.push_back(0);
    }
    return entry->second;
  }

  [[nodiscard]] Track joinPieces(std::vector<Track> pieces) const {
    Track& first = pieces[0];
    if (pieces.size() == 1) return std::move(first);
    TrackBuilder builder(*types_);
    for (const Track& piece : pieces) {
      for (TrackCursor cursor(*types_, piece); cursor.next();) builder.addCopy(cursor.event());
    }
    Track joined = std::move(builder).finish();
    joined.name = std::move(first.name);
    joined.key = std::move(first.key);
    joined.kind = first.kind;
    joined.process = first.process;
    joined.sortIndex = first.sortIndex;
    joined.flowsOf = first.flowsOf;
    return joined;
  }

  const EventTypes* types_;
  std::vector<Process> processes_;
  std::vector<uint64_t> paired_;
  std::map<std::string, ProcessId> processOfKey_;
  std::vector<std::vector<Track>> pieces_;
  std::map<TrackKey, TrackId> trackOfKey_;
};

// Without wall clocks, the files of one process still count from one base.
Picos timeBetween(const Host& first, const Host& later) {
  if (first.wallClockStartNs && later.wallClockStartNs) {
    return (*later.wallClockStartNs - *first.wallClockStartNs) * kPicosPerNano;
  }
  constexpr double kNanosPerSecond = 1e9;
  return std::llround((later.fileStartSeconds - first.fileStartSeconds) * kNanosPerSecond) *
         kPicosPerNano;
}

LoadingHost join(const EventTypes& types, std::vector<LoadingHost>& hosts,
                 const std::vector<size_t>& group) {
  LoadingHost& first = hosts[group[0]];
  if (group.size() == 1) return std::move(first);
  LoadingHost joined;
  joined.host = first.host;
  joined.host.eventCount = 0;
  joined.anchor = first.anchor;
  if (!joined.host.rank) joined.host.name = first.file().label.worker;

  Joiner joiner(types);
  for (const size_t index : group) {
    LoadingHost& part = hosts[index];
    const Picos offset = timeBetween(first.host, part.host);
    const TimeRange range{offset, offset + part.host.duration};
    joined.host.recordings.push_back({range, part.host.file, part.file().label.stage});
    joined.host.eventCount += part.host.eventCount;
    joined.host.duration = std::max(joined.host.duration, range.end);
    joined.sources.push_back({&part.file(), offset});
    joiner.add(part, offset);
  }
  joiner.moveInto(joined);
  return joined;
}

RecordedFile recordedFileOf(const LoadingHost& each, bool anyHasWallClock) {
  const Host& host = each.host;
  RecordedFile recorded{&each.file(), host.rank};
  // The hosts of an export stand as they were written.
  if (host.eventCount == 0 || each.isAligned) return recorded;
  if (host.wallClockStartNs) {
    recorded.startMs = static_cast<double>(*host.wallClockStartNs) / 1e6;
  } else if (!anyHasWallClock) {
    recorded.startMs = host.fileStartSeconds * 1e3;
  }
  if (recorded.startMs) recorded.endMs = *recorded.startMs + toMillis(host.duration);
  return recorded;
}

}  // namespace

std::vector<LoadingHost> joinRecordings(const EventTypes& types, std::vector<LoadingHost> hosts) {
  const bool anyHasWallClock = std::any_of(hosts.begin(), hosts.end(), [](const LoadingHost& each) {
    return each.host.wallClockStartNs.has_value();
  });
  std::vector<RecordedFile> recorded;
  recorded.reserve(hosts.size());
  for (const LoadingHost& each : hosts) recorded.push_back(recordedFileOf(each, anyHasWallClock));
  std::vector<LoadingHost> joined;
  for (const std::vector<size_t>& group : groupByProcess(recorded)) {
    joined.push_back(join(types, hosts, group));
  }
  return joined;
}

}  // namespace tracelane
