#pragma once

#include <vector>

#include "core/model/account/merged_lanes.h"
#include "core/model/account/thread_reasons.h"

namespace tracelane {

// Turns one track into stretches whose states are reasons. On a thread the innermost event decides,
// so the Python between two ops is not the launch overhead of the frame around them.
class ActivityLane {
 public:
  ActivityLane(const LaneSources& sources, const Track& track);

  bool next(Stretch& stretch) {
    return device_ == kNoDevice ? nextOnThread(stretch) : nextOnStream(stretch);
  }
  [[nodiscard]] DeviceIndex device() const { return device_; }

 private:
  bool nextOnStream(Stretch& stretch);
  bool nextOnThread(Stretch& stretch);
  // Up to the next start or end of an event.
  bool nextPiece(Stretch& piece);

  ThreadReasons reasons_;
  const Track* track_;
  DeviceIndex device_;
  const PagedArray<Activity>* activities_ = nullptr;

  TrackCursor cursor_;
  bool more_;
  std::vector<OpenEvent> open_;
  Picos now_ = -kForever;
  Stretch ahead_{0, 0, reason::kUnrecorded};
};

}  // namespace tracelane
