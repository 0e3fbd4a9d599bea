#include "core/import/host_draft.h"

#include <map>
#include <utility>

#include "core/base/limits.h"
#include "core/import/file_part.h"

namespace tracelane {

HostDraft::HostDraft(Trace& trace, std::optional<std::vector<TimeRange>> keep)
    : trace_(&trace), firstType_(trace.types.size()), keep_(std::move(keep)) {}

Clock& HostDraft::addClock() {
  const size_t index = clocks_.size();
  Clock& clock = clocks_.emplace_back();
  if (keep_) clock.keep = index < keep_->size() ? (*keep_)[index] : TimeRange{kForever, -kForever};
  return clock;
}

void HostDraft::countTrack(uint64_t offset) {
  if (earlierTrackCount + ++begunTracks_ > kMaxTracks) {
    throw limitExceeded("track count", kMaxTracks, "tracks", offset);
  }
}

TrackId HostDraft::addTrack(Track track, const Clock& clock) {
  tracks.push_back(std::move(track));
  clockOfTrack_.push_back(&clock);
  return static_cast<TrackId>(tracks.size() - 1);
}

void HostDraft::addUntimedTrack(TrackBuilder builder, ProcessId process) {
  Track track = std::move(builder).finish();
  if (track.rows.empty()) return;
  track.name = "Untimed";
  track.kind = TrackKind::kUntimed;
  track.process = process;
  track.sortIndex = INT32_MAX;
  tracks.push_back(std::move(track));
  clockOfTrack_.push_back(nullptr);
}

[[gnu::cold]] FilePart HostDraft::takeAsPart() {
  FilePart part{.content = std::move(static_cast<ImportedHost&>(*this))};
  std::map<const Clock*, uint32_t> indexOf{{nullptr, FilePart::kNoClock}};
  for (const Clock& clock : clocks_) {
    indexOf[&clock] = static_cast<uint32_t>(part.clocks.size());
    part.clocks.push_back(clock);
  }
  for (const Clock* clock : clockOfTrack_) part.clockOfTrack.push_back(indexOf[clock]);
  return part;
}

[[gnu::cold]] void HostDraft::appendPart(FilePart& part) {
  const size_t firstClock = clocks_.size();
  const auto firstProcess = static_cast<ProcessId>(processes.size());
  const auto firstTrack = static_cast<TrackId>(tracks.size());
  host.eventCount += part.content.host.eventCount;
  for (const Clock& clock : part.clocks) addClock() = clock;
  for (Process& process : part.content.processes) processes.push_back(std::move(process));
  const uint32_t* clock = part.clockOfTrack.data();
  for (Track& track : part.content.tracks) {
    track.process += firstProcess;
    if (track.kind == TrackKind::kFlow) track.flowsOf += firstTrack;
    tracks.push_back(std::move(track));
    clockOfTrack_.push_back(*clock == FilePart::kNoClock ? nullptr : &clocks_[firstClock + *clock]);
    ++clock;
  }
}

[[gnu::cold]] ImportedHost HostDraft::finish() {
  Clock all;
  for (const Clock& clock : clocks_) {
    if (clock.isUsed()) all.observe(clock.first + clock.shift, clock.last + clock.shift);
  }
  if (all.isUsed()) {
    for (Clock& clock : clocks_) clock.shift -= all.first;
    host.fileStartSeconds = fileZeroSeconds + static_cast<double>(all.first) / kPicosPerSecond;
    host.duration = all.last - all.first;
    if (wallClockZeroNs) host.wallClockStartNs = *wallClockZeroNs + all.first / kPicosPerNano;
  }

  trace_->notes.absorb(notes, host.file);
  for (size_t id = 0; id < tracks.size(); ++id) {
    tracks[id].shift = clockOfTrack_[id] != nullptr ? clockOfTrack_[id]->shift : 0;
  }
  return std::move(static_cast<ImportedHost&>(*this));
}

void HostDraft::abandon() { trace_->types.truncate(firstType_); }

}  // namespace tracelane
