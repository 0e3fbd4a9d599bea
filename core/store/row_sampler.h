#pragma once

#include <vector>

#include "core/store/track.h"

namespace tracelane {

// Per bucket in which events start: the longest, their number, and the share that slices cover. A
// slice that reaches in from the left comes first, on its own. The columns may be longer than
// `size`.
struct SampledSlices {
  size_t size = 0;
  std::vector<EventId> id;
  std::vector<StringId> name;
  std::vector<double> startMs;
  std::vector<double> durationMs;
  std::vector<uint32_t> count;
  std::vector<float> busy;
};

// Appends a row's buckets, at a cost that does not depend on how many events they hold. Their width
// is a power of two. The window is in the track's own clock, and made of whole buckets.
void sampleRow(const EventTypes& types, const Track& track, uint32_t row, TimeRange window,
               Picos bucketWidth, SampledSlices& out);

}  // namespace tracelane
