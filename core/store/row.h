#pragma once

// A row holds events that do not overlap, in time order, in packed blocks under a tree of
// summaries.
//
// Blocks and summaries end where the start time crosses a multiple of the largest power of two
// nearby. Viewport buckets have their edges on such multiples too, so a summary either lies in one
// bucket and stands for all its events, or spans several buckets and is worth opening. A viewport
// therefore costs O(pixels), with no search and no ragged ends. The cuts affect speed only.
//
// All of it lies in pages but a small entry for each segment: a few hundred events with the leaves
// of the tree above them.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/page.h"
#include "core/base/time.h"
#include "core/store/event_types.h"

namespace tracelane {

constexpr uint32_t kMaxBlockEvents = 32;

// Times are in the track's own clock.
struct Summary {
  Picos firstStart = INT64_MAX;
  Picos lastStart = INT64_MAX;
  Picos lastEnd = INT64_MAX;
  Picos totalDuration = 0;
  // The longest event, the earliest of them on a tie.
  Picos longestStart = 0;
  Picos longestDuration = 0;
  uint32_t longestIndex = 0;
  TypeId longestType = 0;
  uint32_t firstIndex = 0;
  // On level 0, the bytes from this summary to its block. Above it, its first child's position.
  uint32_t below = 0;

  // For a leaf in its page, and not for a copy of it.
  [[nodiscard]] const uint8_t* block() const {
    return reinterpret_cast<const uint8_t*>(this) + below;
  }
  [[nodiscard]] bool isSentinel() const { return firstStart == INT64_MAX; }
};

// Reads a block: a header of three widths, a count and the least type, then columns of starts (from
// the first), durations and types (from the least), each as narrow as its values allow, then the
// payloads.
class Block {
 public:
  static constexpr size_t kLeastTypeAt = 4;
  static constexpr size_t kHeaderBytes = kLeastTypeAt + sizeof(TypeId);

  Block() = default;
  explicit Block(const Summary& leaf) : Block(leaf.firstStart, leaf.block()) {}
  Block(Picos firstStart, const uint8_t* bytes)
      : firstStart_(firstStart),
        startMask_(kLowBytesMask[bytes[0]]),
        durationMask_(kLowBytesMask[bytes[1]]),
        typeMask_(static_cast<uint32_t>(kLowBytesMask[bytes[2]])),
        leastType_(load<TypeId>(bytes + kLeastTypeAt)),
        startWidth_(bytes[0]),
        durationWidth_(bytes[1]),
        typeWidth_(bytes[2]),
        size_(bytes[3]),
        starts_(bytes + kHeaderBytes),
        durations_(starts_ + size_ * startWidth_),
        types_(durations_ + size_ * durationWidth_) {}

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(size_); }
  [[nodiscard]] Picos start(size_t i) const {
    return firstStart_ + static_cast<Picos>(load<uint64_t>(starts_ + i * startWidth_) & startMask_);
  }
  [[nodiscard]] Picos duration(size_t i) const {
    return static_cast<Picos>(load<uint64_t>(durations_ + i * durationWidth_) & durationMask_);
  }
  [[nodiscard]] TypeId type(size_t i) const {
    return leastType_ + (load<uint32_t>(types_ + i * typeWidth_) & typeMask_);
  }
  [[nodiscard]] const uint8_t* payloads() const { return types_ + size_ * typeWidth_; }

 private:
  Picos firstStart_ = 0;
  uint64_t startMask_ = 0;
  uint64_t durationMask_ = 0;
  uint32_t typeMask_ = 0;
  TypeId leastType_ = 0;
  size_t startWidth_ = 0;
  size_t durationWidth_ = 0;
  size_t typeWidth_ = 0;
  size_t size_ = 0;
  const uint8_t* starts_ = nullptr;
  const uint8_t* durations_ = nullptr;
  const uint8_t* types_ = nullptr;
};

// Brings the blocks' columns into the cache, with the waits overlapping. Wasm has no prefetch.
inline void fetchBlocks(const Summary* from, const Summary* to) {
  const auto fetch = [](const volatile uint8_t* at) { return *at; };
  for (const Summary* leaf = from; leaf != to; ++leaf) fetch(leaf->block());
  for (const Summary* leaf = from; leaf != to; ++leaf) {
    const uint8_t* const last = Block(*leaf).payloads() - 1;
    fetch(last);
    fetch(last - (last - leaf->block()) / 3);
  }
}

// A page that holds some leaves, a sentinel, and then the leaves' blocks.
struct Segment {
  Page page;
  Picos lastStart = 0;
  Picos lastEnd = 0;
  uint32_t endIndex = 0;
  uint32_t leafCount = 0;
};

// Neighbours on one level, held in memory. Another summary follows the last, with its `firstIndex`
// and, above level 0, its `below`.
struct SummaryRun {
  PagePin pin;
  const Summary* first = nullptr;
  const Summary* last = nullptr;

  [[nodiscard]] const Summary* begin() const { return first; }
  [[nodiscard]] const Summary* end() const { return last; }
};

class Row {
 public:
  static constexpr uint32_t kMaxChildren = 8;
  // A leaf's position is its segment's number times this, plus its place there.
  static constexpr uint32_t kSegmentPositions = 128;
  // A page of an upper level also repeats the next few summaries, so siblings are never split.
  static constexpr uint32_t kPageSummaries = 128;

  [[nodiscard]] uint32_t size() const { return segments_.empty() ? 0 : segments_.back().endIndex; }
  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
  [[nodiscard]] static SummaryRun leavesOf(const Segment& segment) {
    return runOf(segment.page, 0, segment.leafCount);
  }

  [[nodiscard]] size_t topLevel() const { return upperLevels_.size(); }
  // The position past the top level's last summary.
  [[nodiscard]] uint32_t topEnd() const { return topEnd_; }
  // The first of the siblings at the positions [from, to), and moves `from` past them.
  [[nodiscard, gnu::always_inline]] SummaryRun takeRun(size_t level, uint32_t& from,
                                                       uint32_t to) const {
    if (level > 0) {
      const uint32_t first = std::exchange(from, to);
      return runOf(upperLevels_[level - 1][first / kPageSummaries], first % kPageSummaries,
                   to - first);
    }
    const Segment& segment = segments_[from / kSegmentPositions];
    const uint32_t place = from % kSegmentPositions;
    const uint32_t count = std::min(segment.leafCount - place, to - from);
    from += kSegmentPositions - place;
    return runOf(segment.page, place, count);
  }

  // The first event that starts, or ends, at or after a time of the track's own clock.
  [[nodiscard]] uint32_t firstStartingFrom(Picos time) const;
  [[nodiscard]] uint32_t firstEndingFrom(Picos time) const;

  // For an image: see core/import/image/archive.h.
  template <class Archive>
  void transferParts(Archive& archive) {
    archive(segments_, upperLevels_, topEnd_);
  }

 private:
  friend class RowBuilder;

  [[gnu::always_inline]] static SummaryRun runOf(const Page& page, uint32_t place, uint32_t count) {
    PagePin pin = page.pin();
    const Summary* const first = reinterpret_cast<const Summary*>(pin.bytes()) + place;
    return {std::move(pin), first, first + count};
  }

  std::vector<Segment> segments_;
  std::vector<std::vector<Page>> upperLevels_;
  uint32_t topEnd_ = 0;
};

// A row's leaves in time order. It ends on a sentinel, which starts at INT64_MAX.
class LeafCursor {
 public:
  // At the leaf that holds an index, or at the sentinel for the row's size.
  LeafCursor(const Row& row, uint32_t index);
  // At the first leaf with an event that starts at or after a time.
  static LeafCursor startingFrom(const Row& row, Picos time);
  // The same, quicker where it is in the segment of `hint`, which it then sets.
  static LeafCursor startingFrom(const Row& row, Picos time, size_t& hint);

  const Summary& operator*() const { return *leaf_; }
  const Summary* operator->() const { return leaf_; }
  // The leaf's page.
  [[nodiscard]] const Page& page() const { return segment_->page; }
  [[nodiscard]] const uint8_t* pageStart() const { return pin_.bytes(); }
  // Its segment's sentinel.
  [[nodiscard]] const Summary* runEnd() const { return runEnd_; }

  void advance(ptrdiff_t count = 1) {
    leaf_ += count;
    if (leaf_ == runEnd_ && segment_ != lastSegment_) enter(segment_ + 1);
  }

 private:
  friend class Row;

  template <class SegmentBefore, class LeafBefore>
  LeafCursor(const Row& row, SegmentBefore isSegmentBefore, LeafBefore isLeafBefore,
             size_t hint = 0);
  void enter(const Segment* segment);

  PagePin pin_;
  const Summary* leaf_ = nullptr;
  const Summary* runEnd_ = nullptr;
  const Segment* segment_ = nullptr;
  const Segment* lastSegment_ = nullptr;
};

}  // namespace tracelane
