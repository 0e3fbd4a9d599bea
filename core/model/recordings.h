#pragma once

#include <algorithm>

#include "core/store/trace.h"

namespace tracelane {

// Which of a host's recordings a trace time belongs to. 0 for a host with only one.
inline uint32_t recordingAt(const Host& host, Picos time) {
  const auto after = std::partition_point(
      host.recordings.begin(), host.recordings.end(), [&](const Recording& recording) {
        return recording.range.start <= time - host.clock.offset;
      });
  return static_cast<uint32_t>(std::max<ptrdiff_t>(after - host.recordings.begin() - 1, 0));
}

}  // namespace tracelane
