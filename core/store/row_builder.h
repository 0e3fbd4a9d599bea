#pragma once

#include <vector>

#include "core/store/event_buffer.h"
#include "core/store/row.h"

namespace tracelane {

// Packs events, given in time order and without overlap, into a row.
class RowBuilder {
 public:
  // Where to add the next event.
  [[gnu::always_inline]] EventBuffer& next() {
    if (staged_.events().size_bytes() >= kSegmentEvents * sizeof(LooseEvent)) packSegment(false);
    return staged_;
  }

  // Blocks that are packed already, in place of events. Each leaf's `below` is the offset of its
  // block, and eight bytes follow the last.
  void addSegment(std::span<const Summary> leaves, std::span<const uint8_t> blocks);
  // The same, laid out as a segment's page.
  void addSegment(Page page);

  Row finish() &&;

 private:
  static constexpr size_t kSegmentEvents = 512;

  void packSegment(bool all);
  uint8_t* packBlock(size_t from, size_t to, Summary& leaf, uint8_t* out);

  EventBuffer staged_;
  std::vector<Segment> segments_;
  // The leaves that have no parent yet. Their `below` is their own position.
  std::vector<Summary> orphans_;
  std::vector<Summary> parents_;
  uint32_t packedCount_ = 0;
};

}  // namespace tracelane
