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

ImportedHost HostDraft::finish() {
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
