#include "core/query/viewport.h"

#include <algorithm>
#include <bit>

#include "core/base/error.h"
#include "core/query/scope.h"

namespace tracelane {
namespace {

constexpr double kMostPixels = 1e9;
// Multiplying is quicker than dividing, and as good for drawing.
constexpr double kMillisPerPico = 1.0 / kPicosPerMilli;

// Folds one row into buckets.
class RowSampler {
 public:
  RowSampler(const Trace& trace, const Track& track, uint32_t row, const BucketGrid& grid,
             ViewSlices& out)
      : types_(&trace.types),
        row_(&track.rows[row]),
        firstId_(track.firstIdOfRow[row]),
        shift_(track.shift),
        width_(grid.width()),
        perWidth_(1.0F / static_cast<float>(grid.width())),
        window_(grid.snappedFor(track)),
        out_(&out) {}

  void run() {
    const uint64_t buckets = static_cast<uint64_t>(window_.duration() / width_);
    reserve(1 + static_cast<size_t>(std::min<uint64_t>(buckets, row_->size())));
    addLeftEdge();
    const size_t top = row_->levels().size() - 1;
    Bucket open{window_.start};
    visit(top, 0, static_cast<uint32_t>(row_->levels()[top].size() - 1), open);
    close(open);
  }

 private:
  struct Bucket {
    Picos end;
    Picos longestStart = 0;
    Picos longestDuration = -1;
    // Includes what the previous bucket's last slice covers of this one.
    Picos covered = 0;
    Picos lastEnd = INT64_MIN;
    uint32_t longestIndex = 0;
    TypeId longestType = 0;
    uint32_t count = 0;
  };

  void reserve(size_t more) {
    const size_t needed = out_->size + more;
    if (out_->id.size() >= needed) return;
    const size_t size = needed + needed / 2;
    out_->id.resize(size);
    out_->name.resize(size);
    out_->startMs.resize(size);
    out_->durationMs.resize(size);
    out_->count.resize(size);
    out_->busy.resize(size);
  }

  void addLeftEdge() {
    const uint32_t first = row_->firstStartingFrom(window_.start);
    if (first == 0) return;
    const Summary* leaf = row_->leafOf(first - 1);
    const Block block(*leaf);
    const uint32_t i = first - 1 - leaf->firstIndex;
    leftEnd_ = block.start(i) + block.duration(i);
    if (leftEnd_ <= window_.start) return;
    close({leftEnd_, block.start(i), block.duration(i), width_, leftEnd_, first - 1, block.type(i),
           1});
  }

  void visit(size_t level, uint32_t from, uint32_t to, Bucket& openBucket) {
    // A local copy stays in registers.
    Bucket open = openBucket;
    const Summary* nodes = row_->levels()[level].data();
    for (const Summary* node = nodes + from; node != nodes + to; ++node) {
      if (node->lastStart < window_.start) continue;
      if (node->firstStart >= window_.end) break;
      if (static_cast<uint64_t>(node->firstStart ^ node->lastStart) <
          static_cast<uint64_t>(width_)) {
        addSummary(node, open);
      } else if (level == 0) {
        addEvents(*node, open);
      } else {
        openBucket = open;
        visit(level - 1, node->firstChild, node[1].firstChild, openBucket);
        open = openBucket;
      }
    }
    openBucket = open;
  }

  [[gnu::always_inline]] void addSummary(const Summary* node, Bucket& open) {
    if (node->firstStart >= open.end) advance(node->firstStart, open);
    const bool wins = node->longestDuration > open.longestDuration;
    open.longestStart = wins ? node->longestStart : open.longestStart;
    open.longestDuration = wins ? node->longestDuration : open.longestDuration;
    open.longestIndex = wins ? node->longestIndex : open.longestIndex;
    open.longestType = wins ? node->longestType : open.longestType;
    open.covered += node->totalDuration;
    open.lastEnd = node->lastEnd;
    open.count += node[1].firstIndex - node->firstIndex;
  }

  [[gnu::always_inline]] void addEvents(const Summary& leaf, Bucket& open) {
    const Block block(leaf);
    for (uint32_t i = 0; i < block.size(); ++i) {
      const Picos start = block.start(i);
      if (start < window_.start) continue;
      if (start >= open.end) {
        if (start >= window_.end) return;
        advance(start, open);
      }
      const Picos duration = block.duration(i);
      const bool wins = duration > open.longestDuration;
      open.longestStart = wins ? start : open.longestStart;
      open.longestDuration = wins ? duration : open.longestDuration;
      open.longestIndex = wins ? leaf.firstIndex + i : open.longestIndex;
      open.longestType = wins ? block.type(i) : open.longestType;
      open.covered += duration;
      open.lastEnd = start + duration;
      ++open.count;
    }
  }

  // Closes the open bucket, and opens the one that holds `start`.
  [[gnu::always_inline]] void advance(Picos start, Bucket& open) {
    close(open);
    const Picos edge = start & -width_;
    open.covered = std::max(open.count > 0 ? open.lastEnd : leftEnd_, edge) - edge;
    open.end = edge + width_;
    open.longestDuration = -1;
    open.count = 0;
  }

  [[gnu::always_inline]] void close(const Bucket& bucket) {
    if (bucket.count == 0) return;
    const size_t at = out_->size++;
    const Picos overhang = std::max(bucket.lastEnd, bucket.end) - bucket.end;
    out_->id[at] = firstId_ + bucket.longestIndex;
    out_->name[at] = types_->name(bucket.longestType);
    out_->startMs[at] = static_cast<double>(bucket.longestStart + shift_) * kMillisPerPico;
    out_->durationMs[at] = static_cast<double>(bucket.longestDuration) * kMillisPerPico;
    out_->count[at] = bucket.count;
    out_->busy[at] = static_cast<float>(bucket.covered - overhang) * perWidth_;
  }

  const EventTypes* types_;
  const Row* row_;
  EventId firstId_;
  Picos shift_;
  Picos width_;
  float perWidth_;
  TimeRange window_;
  Picos leftEnd_ = INT64_MIN;
  ViewSlices* out_;
};

void sampleSeries(const Track& track, const CounterSeries& series, const BucketGrid& grid,
                  ViewCounters& out) {
  const auto& samples = series.samples();
  // Gallops, as the next edge is usually near.
  const auto firstFrom = [&](size_t from, Picos time) {
    size_t step = 1;
    for (; from + step < samples.size() && samples[from + step].time < time; step *= 2)
      from += step;
    const auto* last = samples.data() + std::min(samples.size(), from + step);
    return static_cast<size_t>(std::partition_point(samples.data() + from, last,
                                                    [&](const auto& s) { return s.time < time; }) -
                               samples.data());
  };
  const auto emit = [&](size_t from, size_t to) {
    const Extremes extremes = series.extremes(from, to);
    const CounterSeries::Sample& last = samples[to - 1];
    out.id.push_back(track.firstIdOfRow[0] + last.eventIndex);
    out.timeMs.push_back(toMillis(last.time + track.shift));
    out.min.push_back(extremes.min);
    out.max.push_back(extremes.max);
    out.last.push_back(last.value);
  };
  const TimeRange window = grid.snappedFor(track);
  size_t from = firstFrom(0, window.start);
  if (from > 0) emit(from - 1, from);
  while (from < samples.size() && samples[from].time < window.end) {
    const size_t to = firstFrom(from, (samples[from].time & -grid.width()) + grid.width());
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
        RowSampler(trace, track, row, grid, slices).run();
        slices.rows.add(track, row, grid, slices.size);
      }
    }
  }
}

}  // namespace tracelane
