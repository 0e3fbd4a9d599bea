#pragma once

// Downsamples rows to buckets of about a pixel. Bucket edges lie on multiples of a power of two in
// the track's own clock, so panning never changes what a bucket holds. See store/row.h for the
// index.

#include <span>
#include <vector>

#include "core/store/row_sampler.h"
#include "core/store/trace.h"

namespace tracelane {

struct BucketGrid {
  // At least one pixel wide and under two. A slice that is a bucket wide always wins its bucket.
  BucketGrid(TimeRange window, double pixels);

  [[nodiscard]] Picos width() const { return Picos{1} << log2Width; }
  // The window in a track's own clock, widened to whole buckets. The end is exclusive.
  [[nodiscard]] TimeRange snappedFor(const Track& track) const;

  TimeRange range;
  int log2Width;
};

// Entry i owns the items [first[i], first[i + 1]).
struct ViewRows {
  std::vector<uint32_t> track;
  std::vector<uint32_t> row;
  std::vector<uint32_t> first{0};
  std::vector<double> edgeMs;

  void add(const Track& source, uint32_t sourceRow, const BucketGrid& grid, size_t itemsSoFar);
};

struct ViewSlices : SampledSlices {
  ViewRows rows;
};

// Per bucket with samples: their extremes and the last. The sample before the window comes first.
struct ViewCounters {
  ViewRows rows;
  std::vector<EventId> id;
  std::vector<double> timeMs;
  std::vector<double> min;
  std::vector<double> max;
  std::vector<double> last;
};

struct RowSelection {
  TrackId track;
  uint32_t firstRow = 0;
  uint32_t rowCount = UINT32_MAX;
};

// Keeps its memory from one query to the next.
struct Viewport {
  void query(const Trace& trace, const BucketGrid& grid, std::span<const RowSelection> selection);

  ViewSlices slices;
  ViewCounters counters;
};

// A counter track has a row for each series.
uint32_t displayRowCount(const Track& track);

}  // namespace tracelane
