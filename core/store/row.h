#pragma once

// A row holds events that do not overlap, in time order, in packed blocks under a tree of
// summaries.
//
// Blocks and summaries end where the start time crosses a multiple of the largest power of two
// nearby. Viewport buckets have their edges on such multiples too, so a summary either lies in one
// bucket and stands for all its events, or spans several buckets and is worth opening. A viewport
// therefore costs O(pixels), with no search and no ragged ends. The cuts affect speed only.

#include <cstdint>
#include <vector>

#include "core/base/bytes.h"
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
  union {
    const uint8_t* block = nullptr;  // On level 0.
    uint32_t firstChild;             // Above it.
  };
};

// Reads a block: a header of three widths and a count, then columns of starts (from the first),
// durations and types, each as narrow as its values allow, then the payloads.
class Block {
 public:
  static constexpr size_t kHeaderBytes = 4;

  Block() = default;
  explicit Block(const Summary& leaf)
      : firstStart_(leaf.firstStart),
        startMask_(kLowBytesMask[leaf.block[0]]),
        durationMask_(kLowBytesMask[leaf.block[1]]),
        typeMask_(static_cast<uint32_t>(kLowBytesMask[leaf.block[2]])),
        startWidth_(leaf.block[0]),
        durationWidth_(leaf.block[1]),
        typeWidth_(leaf.block[2]),
        size_(leaf.block[3]),
        starts_(leaf.block + kHeaderBytes),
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
    return load<uint32_t>(types_ + i * typeWidth_) & typeMask_;
  }
  [[nodiscard]] const uint8_t* payloads() const { return types_ + size_ * typeWidth_; }

 private:
  Picos firstStart_ = 0;
  uint64_t startMask_ = 0;
  uint64_t durationMask_ = 0;
  uint32_t typeMask_ = 0;
  size_t startWidth_ = 0;
  size_t durationWidth_ = 0;
  size_t typeWidth_ = 0;
  size_t size_ = 0;
  const uint8_t* starts_ = nullptr;
  const uint8_t* durations_ = nullptr;
  const uint8_t* types_ = nullptr;
};

constexpr ptrdiff_t kFetchBatchBlocks = 32;

// Brings the blocks' columns into the cache, with the waits overlapping. Wasm has no prefetch.
inline void fetchBlocks(const Summary* from, const Summary* to) {
  const auto fetch = [](const volatile uint8_t* at) { return *at; };
  for (const Summary* leaf = from; leaf != to; ++leaf) fetch(leaf->block);
  for (const Summary* leaf = from; leaf != to; ++leaf) {
    const uint8_t* const last = Block(*leaf).payloads() - 1;
    fetch(last);
    fetch(last - (last - leaf->block) / 3);
  }
}

class Row {
 public:
  Row() = default;
  Row(Row&&) = default;
  Row& operator=(Row&&) = default;
  // Summaries point into the segments.
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  ~Row() = default;

  [[nodiscard]] uint32_t size() const { return leaves().back().firstIndex; }
  // Level 0 has a summary per block. Every level ends with a sentinel that starts at INT64_MAX.
  [[nodiscard]] const std::vector<std::vector<Summary>>& levels() const { return levels_; }
  [[nodiscard]] const std::vector<Summary>& leaves() const { return levels_[0]; }

  // The leaf that holds an index: the sentinel for `size()`.
  [[nodiscard]] const Summary* leafOf(uint32_t index) const;
  // The first event that starts, or ends, at or after a time of the track's own clock.
  [[nodiscard]] uint32_t firstStartingFrom(Picos time) const;
  [[nodiscard]] uint32_t firstEndingFrom(Picos time) const;

 private:
  friend class RowBuilder;

  std::vector<std::vector<Summary>> levels_;
  std::vector<std::vector<uint8_t>> segments_;
};

}  // namespace tracelane
