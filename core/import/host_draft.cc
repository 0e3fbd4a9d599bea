#include "core/import/host_draft.h"

#include <utility>

#include "core/base/limits.h"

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
  if (trace_->tracks().size() + ++begunTracks_ > kMaxTracks) {
    throw limitExceeded("track count", kMaxTracks, "tracks", offset);
  }
}

TrackId HostDraft::addTrack(Track track, const Clock& clock) {
  tracks_.push_back({std::move(track), &clock});
  return static_cast<TrackId>(tracks_.size() - 1);
}

void HostDraft::addUntimedTrack(TrackBuilder builder, ProcessId process) {
  Track track = std::move(builder).finish();
  if (track.rows.empty()) return;
  track.name = "Untimed";
  track.kind = TrackKind::kUntimed;
  track.process = process;
  track.sortIndex = INT32_MAX;
  tracks_.push_back({std::move(track), nullptr});
}

void HostDraft::commit() {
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

  const auto firstProcess = static_cast<ProcessId>(trace_->processes.size());
  const auto firstTrack = static_cast<TrackId>(trace_->tracks().size());
  for (Process& process : processes) {
    process.host = static_cast<HostId>(trace_->hosts.size());
    trace_->processes.push_back(std::move(process));
  }
  trace_->notes.absorb(notes, host.file);
  trace_->hosts.push_back(std::move(host));
  for (auto& [track, clock] : tracks_) {
    track.process += firstProcess;
    track.flowsOf += firstTrack;
    track.shift = clock != nullptr ? clock->shift : 0;
    trace_->addTrack(std::move(track));
  }
}

void HostDraft::abandon() { trace_->types.truncate(firstType_); }

}  // namespace tracelane
