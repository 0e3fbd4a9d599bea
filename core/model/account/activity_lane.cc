#include "core/model/account/activity_lane.h"

#include <algorithm>

namespace tracelane {

using namespace reason;

ActivityLane::ActivityLane(const LaneSources& sources, const Track& track)
    : reasons_(sources, track),
      track_(&track),
      device_(sources.roles[track].device),

      cursor_(sources.trace.types, track),
      more_(cursor_.next()) {
  if (device_ != kNoDevice) activities_ = &sources.tallies.streamActivities.at(track.id);
}

bool ActivityLane::nextOnStream(Stretch& stretch) {
  bool found = false;
  for (; more_; more_ = cursor_.next()) {
    const Event& event = cursor_.event();
    const Reason own = reasonOnDevice((*activities_)[event.id - track_->firstIdOfRow[0]]);
    if (own == kUnrecorded || event.duration == 0) continue;
    if (found && (own != stretch.state || event.start > stretch.end)) break;
    stretch = {found ? stretch.start : event.start,
               found ? std::max(stretch.end, event.end()) : event.end(), own};
    found = true;
  }
  return found;
}

inline bool ActivityLane::nextPiece(Stretch& piece) {
  while (more_ && (open_.empty() || cursor_.event().start < open_.back().end)) {
    const Event& event = cursor_.event();
    const bool isInside = !open_.empty();
    if (event.duration > 0) {
      if (isInside) {
        piece = {now_, event.start, open_.back().reason};
        open_.back().asLeaf = open_.back().reason;
      }
      now_ = std::max(now_, event.start);
      open_.push_back(reasons_.open(event, isInside ? &open_.back() : nullptr));
    }
    const bool opened = event.duration > 0;
    more_ = cursor_.next();
    if (isInside && opened) return true;
  }
  if (open_.empty()) return false;
  piece = {now_, open_.back().end, open_.back().asLeaf};
  now_ = std::max(now_, piece.end);
  open_.pop_back();
  return true;
}

bool ActivityLane::nextOnThread(Stretch& stretch) {
  for (Stretch piece; nextPiece(piece);) {
    if (piece.end <= piece.start || piece.state == kUnrecorded) continue;
    if (piece.state == ahead_.state && piece.start == ahead_.end) {
      ahead_.end = piece.end;
      continue;
    }
    stretch = std::exchange(ahead_, piece);
    if (stretch.state != kUnrecorded) return true;
  }
  stretch = std::exchange(ahead_, {0, 0, kUnrecorded});
  return stretch.state != kUnrecorded;
}

}  // namespace tracelane
