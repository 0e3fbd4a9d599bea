#pragma once

#include "core/store/track.h"

namespace tracelane {

// The key of a derived track that a caller has made. It is in no list and no scope, unless named.
constexpr std::string_view kAddedTrackKey = "added";

inline bool isAdded(const Track& track) { return track.derived && track.key == kAddedTrackKey; }

}  // namespace tracelane
