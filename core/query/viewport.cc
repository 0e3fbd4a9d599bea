#include "core/query/viewport.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/error.h"
#include "core/query/scope.h"

namespace tracelane {
namespace {

constexpr double kMostPixels = 1e9;
// Multiplying is quicker than dividing, and as good for drawing.
constexpr double kMillisPerPico = 1.0 / kPicosPerMilli;

// Folds one row into buckets. Whether an event opens a bucket cannot be predicted, so nothing
// branches on it: each event rewrites the last of a batch of buckets, or the one after it.
class RowSampler {
 public:
  RowSampler(const Trace& trace, const Track& track, uint32_t row, const BucketGrid& grid,
             ViewSlices& out)
      : types_(&trace.types),
        row_(&track.rows[row]),
        firstId_(track.firstIdOfRow[row]),
        shift_(track.shift),
        width_(grid.width()),
        window_(grid.snappedFor(track)),
        out_(&out) {}

  void run() {
    const uint64_t buckets = static_cast<uint64_t>(window_.duration() / width_);
    reserve(1 + static_cast<size_t>(std::min<uint64_t>(buckets, row_->size())));
    addLeftEdge();
    const size_t top = row_->levels().size() - 1;
    visit(top, 0, static_cast<uint32_t>(row_->levels()[top].size() - 1));
    emit(last_ + 1);
  }

 private:
  static constexpr size_t kBatchBuckets = 128;

  // One event or several, with no bucket's edge between their starts.
  struct Bucket {
    Picos longestStart;
    Picos longestDuration;
    Picos lastEnd;
    // In the batch, this counts from the start of the window.
    Picos totalDuration;
    uint32_t longestIndex;
    TypeId longestType;
    uint32_t endIndex;
  };

  // The batch's last bucket, in a form that stays in registers.
  struct Filler {
    [[gnu::always_inline]] void add(const Bucket& part) {
      const bool opens = static_cast<uint64_t>(part.longestStart ^ open.longestStart) >= width;
      const bool wins = (opens ? -1 : open.longestDuration) < part.longestDuration;
      open.longestStart = wins ? part.longestStart : open.longestStart;
      open.longestDuration = wins ? part.longestDuration : open.longestDuration;
      open.longestIndex = wins ? part.longestIndex : open.longestIndex;
      open.longestType = wins ? part.longestType : open.longestType;
      open.lastEnd = part.lastEnd;
      open.totalDuration += part.totalDuration;
      open.endIndex = part.endIndex;
      last += static_cast<int>(opens);
      *last = open;
    }

    Bucket* last;
    uint64_t width;
    Bucket open = *last;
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

  // The batch always starts with a bucket that is done with. At first that is the event before the
  // window, which is shown if it reaches in.
  void addLeftEdge() {
    const uint32_t first = row_->firstStartingFrom(window_.start);
    batch_[0] = {window_.start - 1, 0, window_.start, 0, 0, 0, first};
    if (first == 0) return;
    const Summary* leaf = row_->leafOf(first - 1);
    const Block block(*leaf);
    const uint32_t i = first - 1 - leaf->firstIndex;
    batch_[0].lastEnd = block.start(i) + block.duration(i);
    if (batch_[0].lastEnd <= window_.start) return;
    write(out_->size++, {block.start(i), block.duration(i), 0, 0, first - 1, block.type(i), 0}, 1,
          1);
  }

  void visit(size_t level, uint32_t from, uint32_t to) {
    const Summary* nodes = row_->levels()[level].data();
    for (const Summary* node = nodes + from; node != nodes + to; ++node) {
      if (node->lastStart < window_.start) continue;
      if (node->firstStart >= window_.end) break;
      if (last_ >= &batch_[kBatchBuckets]) emitAllButLast();
      Filler filler{last_, static_cast<uint64_t>(width_)};
      if (static_cast<uint64_t>(node->firstStart ^ node->lastStart) < filler.width) {
        filler.add({node->longestStart, node->longestDuration, node->lastEnd, node->totalDuration,
                    node->longestIndex, node->longestType, node[1].firstIndex});
        last_ = filler.last;
      } else if (level == 0) {
        addEvents(*node);
      } else {
        visit(level - 1, node->firstChild, node[1].firstChild);
      }
    }
  }

  [[gnu::noinline]] void addEvents(const Summary& leaf) {
    const Block block(leaf);
    const uint32_t firstIndex = leaf.firstIndex;
    uint32_t from = 0;
    uint32_t to = block.size();
    while (block.start(from) < window_.start) ++from;
    while (block.start(to - 1) >= window_.end) --to;
    Filler filler{last_, static_cast<uint64_t>(width_)};
    for (uint32_t i = from; i < to; ++i) {
      const Picos start = block.start(i);
      const Picos duration = block.duration(i);
      filler.add({start, duration, start + duration, duration, firstIndex + i, block.type(i),
                  firstIndex + i + 1});
    }
    last_ = filler.last;
  }

  void emitAllButLast() {
    emit(last_);
    batch_[0] = last_[-1];
    batch_[1] = last_[0];
    last_ = &batch_[1];
  }

  [[gnu::noinline]] void emit(const Bucket* end) {
    const Picos width = width_;
    const float perWidth = 1.0F / static_cast<float>(width);
    size_t at = out_->size;
    for (const Bucket* bucket = &batch_[1]; bucket != end; ++bucket) {
      const Bucket& before = bucket[-1];
      const Picos edge = bucket->longestStart & -width;
      const Picos reachesIn = std::max<Picos>(before.lastEnd - edge, 0);
      const Picos overhangs = std::max<Picos>(bucket->lastEnd - edge - width, 0);
      const Picos covered = bucket->totalDuration - before.totalDuration + reachesIn - overhangs;
      write(at++, *bucket, bucket->endIndex - before.endIndex,
            static_cast<float>(covered) * perWidth);
    }
    out_->size = at;
  }

  [[gnu::always_inline]] void write(size_t at, const Bucket& bucket, uint32_t count, float busy) {
    out_->id[at] = firstId_ + bucket.longestIndex;
    out_->name[at] = types_->name(bucket.longestType);
    out_->startMs[at] = static_cast<double>(bucket.longestStart + shift_) * kMillisPerPico;
    out_->durationMs[at] = static_cast<double>(bucket.longestDuration) * kMillisPerPico;
    out_->count[at] = count;
    out_->busy[at] = busy;
  }

  const EventTypes* types_;
  const Row* row_;
  EventId firstId_;
  Picos shift_;
  Picos width_;
  TimeRange window_;
  ViewSlices* out_;
  std::array<Bucket, kBatchBuckets + kMaxBlockEvents> batch_{};
  Bucket* last_ = batch_.data();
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
