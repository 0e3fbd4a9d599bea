#include "core/import/load/host_splitting.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/dialects/trace_head.h"
#include "core/import/host_draft.h"
#include "core/import/load/host_division.h"

namespace tracelane {
namespace {

LoadingHost emptyHost(const Trace& trace, const LoadingHost& file, DividedHost member) {
  LoadingHost part;
  part.host = file.host;
  part.host.eventCount = 0;
  part.host.name = member.name.empty() ? file.file().label.worker : member.name;
  part.host.rank = member.rank;
  part.isUnnumberedRank = file.isUnnumberedRank && !member.name.empty();
  part.host.worldSize = member.worldSize;
  part.host.hasTimeline &= member.hasTimeline;
  if (member.properties) {
    part.host.properties = std::move(*member.properties);
  } else if (member.rank != file.host.rank) {
    std::erase_if(part.host.properties, [&](const RawArg& property) {
      return trace.strings[property.tag.key] == kJobInfoKey;
    });
  }
  const Picos fileStart = fromMillis(std::clamp(file.host.fileStartSeconds, -1e6, 1e6) * 1e3);
  for (Recording& recording : member.recordings) {
    recording.range = {recording.range.start - fileStart, recording.range.end - fileStart};
    part.host.recordings.push_back(std::move(recording));
  }
  part.sources = file.sources;
  part.anchor = file.anchor;
  return part;
}

void distribute(LoadingHost& file, const std::vector<size_t>& partOfProcess,
                std::vector<LoadingHost>& parts) {
  std::vector<ProcessId> processIds;
  for (size_t id = 0; id < file.processes.size(); ++id) {
    LoadingHost& part = parts[partOfProcess[id]];
    processIds.push_back(static_cast<ProcessId>(part.processes.size()));
    part.processes.push_back(std::move(file.processes[id]));
    if (id < file.pairedEntryCounts.size()) part.host.eventCount += file.pairedEntryCounts[id];
  }
  std::vector<TrackId> trackIds;
  for (Track& track : file.tracks) {
    LoadingHost& part = parts[partOfProcess[track.process]];
    trackIds.push_back(static_cast<TrackId>(part.tracks.size()));
    track.process = processIds[track.process];
    if (track.kind == TrackKind::kFlow) track.flowsOf = trackIds[track.flowsOf];
    part.host.eventCount += track.eventCount;
    part.tracks.push_back(std::move(track));
  }
  // The hosts still add up to the file, where it holds entries that no track shows.
  uint64_t othersCount = 0;
  for (size_t i = 1; i < parts.size(); ++i) othersCount += parts[i].host.eventCount;
  if (othersCount < file.host.eventCount) {
    parts[0].host.eventCount = file.host.eventCount - othersCount;
  }
}

// Moves the host's own first event to time zero.
void trim(const EventTypes& types, LoadingHost& part) {
  Clock extent;
  for (const Track& track : part.tracks) {
    if (track.kind == TrackKind::kUntimed) continue;
    for (uint32_t row = 0; row < track.rows.size(); ++row) {
      extent.observe(RowCursor(types, track, row).take().start,
                     RowCursor(types, track, row, track.rows[row].size() - 1).take().end());
    }
  }
  if (!extent.isUsed()) return;
  for (Track& track : part.tracks) {
    if (track.kind != TrackKind::kUntimed) track.shift -= extent.first;
  }
  Host& host = part.host;
  host.duration = extent.last - extent.first;
  host.fileStartSeconds += static_cast<double>(extent.first) / kPicosPerSecond;
  if (host.wallClockStartNs) *host.wallClockStartNs += extent.first / kPicosPerNano;
  for (Recording& recording : host.recordings) {
    recording.range = {recording.range.start - extent.first, recording.range.end - extent.first};
  }
  part.anchor.offset += extent.first;
}

// An export may hold only a part of what was recorded.
void fitRecordings(Host& host) {
  for (Recording& recording : host.recordings) {
    TimeRange& range = recording.range;
    range = {std::max<Picos>(range.start, 0), std::min(range.end, host.duration)};
  }
  std::erase_if(host.recordings, [](const Recording& each) { return each.range.duration() < 0; });
  std::stable_sort(
      host.recordings.begin(), host.recordings.end(),
      [](const Recording& a, const Recording& b) { return a.range.start < b.range.start; });
  if (host.recordings.size() == 1) host.recordings.clear();
}

}  // namespace

std::vector<LoadingHost> splitIntoHosts(Trace& trace, LoadingHost file, bool isRange) {
  HostDivision division = divideAmongHosts(trace, file);
  std::vector<LoadingHost> parts;
  if (division.members.empty()) {
    parts.push_back(std::move(file));
    return parts;
  }
  for (DividedHost& member : division.members) {
    LoadingHost& part = parts.emplace_back(emptyHost(trace, file, std::move(member)));
    part.sharedItsFile = division.members.size() > 1;
    part.isAligned = division.isAligned;
  }
  distribute(file, division.memberOfProcess, parts);
  // A host with no event in an export has no process in it. The first stands for the file.
  const auto isAbsent = [](const LoadingHost& part) { return part.processes.empty(); };
  const bool allAreAbsent = std::all_of(parts.begin(), parts.end(), isAbsent);
  parts.erase(std::remove_if(parts.begin() + (allAreAbsent ? 1 : 0), parts.end(), isAbsent),
              parts.end());
  for (LoadingHost& part : parts) {
    if (!isRange) trim(trace.types, part);
    fitRecordings(part.host);
  }
  return parts;
}

}  // namespace tracelane
