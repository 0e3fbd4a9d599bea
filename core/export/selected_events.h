#pragma once

#include <optional>
#include <vector>

#include "core/query/scope.h"
#include "core/query/viewport.h"
#include "core/store/event_ref.h"

namespace tracelane {

struct ExportRequest {
  Scope scope;
  // Keep the longest event of each of about this many buckets per row, and a counter's extremes.
  std::optional<double> resolution;
};

// The events that an export holds: track by track, and by start within a track.
//   while (const Track* track = events.nextTrack()) while (const Event* event = events.nextEvent())
class SelectedEvents {
 public:
  SelectedEvents(const Trace& trace, const ExportRequest& request);

  [[nodiscard]] const std::vector<const Track*>& tracks() const { return tracks_; }
  // Both give null at the end.
  const Track* nextTrack();
  const Event* nextEvent();

 private:
  void thinSlices(const Track& track);
  void thinCounter(const Track& track);

  const Trace* trace_;
  TimeRange range_;
  std::optional<BucketGrid> grid_;
  std::vector<const Track*> tracks_;
  size_t trackCount_ = 0;
  // One of these two gives the current track's events.
  std::optional<TrackCursor> cursor_;
  std::vector<EventRef> thinned_;
  Event current_;
  size_t thinnedCount_ = 0;
};

}  // namespace tracelane
