#include "core/store/row_sampler.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

namespace tracelane {
namespace {

// Multiplying is quicker than dividing, and as good for drawing.
constexpr double kMillisPerPico = 1.0 / kPicosPerMilli;

// Folds one row into buckets. Whether an event opens a bucket cannot be predicted, so nothing
// branches on it: each event rewrites the last of a batch of buckets, or the one after it.
class RowSampler {
 public:
  RowSampler(const EventTypes& types, const Track& track, uint32_t row, TimeRange window,
             Picos width, SampledSlices& out)
      : types_(&types),
        row_(&track.rows[row]),
        firstId_(track.firstIdOfRow[row]),
        shift_(track.shift),
        width_(width),
        window_(window),
        out_(&out) {}

  void run() {
    const uint64_t buckets = static_cast<uint64_t>(window_.duration() / width_);
    reserve(1 + static_cast<size_t>(std::min<uint64_t>(buckets, row_->size())));
    addLeftEdge();
    visit(row_->topLevel(), 0, row_->topEnd());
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
    const LeafCursor leaf(*row_, first - 1);
    const Block block(*leaf);
    const uint32_t i = first - 1 - leaf->firstIndex;
    batch_[0].lastEnd = block.start(i) + block.duration(i);
    if (batch_[0].lastEnd <= window_.start) return;
    write(out_->size++, {block.start(i), block.duration(i), 0, 0, first - 1, block.type(i), 0}, 1,
          1);
  }

  void visit(size_t level, uint32_t from, uint32_t to) {
    while (from < to) visitRun(level, row_->takeRun(level, from, to));
  }

  [[gnu::always_inline]] void visitRun(size_t level, const SummaryRun& run) {
    for (const Summary* node = run.first; node != run.last; ++node) {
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
        visit(level - 1, node->below, node[1].below);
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
  SampledSlices* out_;
  std::array<Bucket, kBatchBuckets + kMaxBlockEvents> batch_{};
  Bucket* last_ = batch_.data();
};

}  // namespace

void sampleRow(const EventTypes& types, const Track& track, uint32_t row, TimeRange window,
               Picos bucketWidth, SampledSlices& out) {
  assert(std::has_single_bit(static_cast<uint64_t>(bucketWidth)));
  assert(window.start % bucketWidth == 0 && window.end % bucketWidth == 0);
  RowSampler(types, track, row, window, bucketWidth, out).run();
}

}  // namespace tracelane
