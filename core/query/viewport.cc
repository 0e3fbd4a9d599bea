#include "core/query/viewport.h"

#include <algorithm>
#include <bit>

#include "core/base/error.h"
#include "core/query/scope.h"

namespace tracelane {
namespace {

constexpr double kMostPixels = 1e9;

void sampleSeries(const Track& track, const CounterSeries& series, const BucketGrid& grid,
                  ViewCounters& out) {
  const auto& samples = series.samples();
  const auto emit = [&](size_t from, size_t to) {
    const Extremes extremes = series.extremes(from, to);
    const CounterSeries::Sample last = samples[to - 1];
    out.id.push_back(track.firstIdOfRow[0] + last.eventIndex);
    out.timeMs.push_back(toMillis(last.time + track.shift));
    out.min.push_back(extremes.min);
    out.max.push_back(extremes.max);
    out.last.push_back(last.value);
  };
  const TimeRange window = grid.snappedFor(track);
  size_t from = series.firstFrom(window.start);
  if (from > 0) emit(from - 1, from);
  while (from < samples.size() && samples[from].time < window.end) {
    const size_t to = series.firstFrom((samples[from].time & -grid.width()) + grid.width(), from);
    emit(from, to);
    from = to;
  }
}

}  // namespace

BucketGrid::BucketGrid(TimeRange window, double pixels)
    : range{std::max(window.start, -2 * kMaxSpan), std::min(window.end, 4 * kMaxSpan)} {
  if (!(pixels >= 1 && pixels <= kMostPixels)) {
    throw invalidArgument("The number of pixels, or the resolution, must be from 1 to 1000000000.");
  }
  range.end = std::max(range.start, range.end);
  const double perPixel = std::ceil(static_cast<double>(range.duration()) / pixels);
  const auto least = static_cast<uint64_t>(std::clamp(perPixel, 1.0, kMaxSpan / 4.0));
  log2Width = static_cast<int>(std::bit_width(least - 1));
}

TimeRange BucketGrid::snappedFor(const Track& track) const {
  return {(range.start - track.shift) & -width(), ((range.end - track.shift) & -width()) + width()};
}

void ViewRows::add(const Track& source, uint32_t sourceRow, const BucketGrid& grid,
                   size_t itemsSoFar) {
  track.push_back(source.id);
  row.push_back(sourceRow);
  first.push_back(static_cast<uint32_t>(itemsSoFar));
  edgeMs.push_back(toMillis(grid.snappedFor(source).start + source.shift));
}

uint32_t displayRowCount(const Track& track) {
  return static_cast<uint32_t>(track.kind == TrackKind::kCounter ? track.series.size()
                                                                 : track.rows.size());
}

void Viewport::query(const Trace& trace, const BucketGrid& grid,
                     std::span<const RowSelection> selection) {
  slices.rows = {};
  slices.size = 0;
  counters = {};
  for (const RowSelection& rows : selection) {
    const Track& track = trackById(trace, rows.track);
    const auto end = static_cast<uint32_t>(
        std::min<uint64_t>(displayRowCount(track), uint64_t{rows.firstRow} + rows.rowCount));
    for (uint32_t row = rows.firstRow; row < end; ++row) {
      if (track.kind == TrackKind::kCounter) {
        sampleSeries(track, track.series[row], grid, counters);
        counters.rows.add(track, row, grid, counters.id.size());
      } else {
        sampleRow(trace.types, track, row, grid.snappedFor(track), grid.width(), slices);
        slices.rows.add(track, row, grid, slices.size);
      }
    }
  }
}

}  // namespace tracelane
