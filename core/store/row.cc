#include "core/store/row.h"

#include <algorithm>
#include <cassert>

namespace tracelane {
namespace {

template <class EventBefore>
uint32_t firstNotBefore(const LeafCursor& leaf, EventBefore isBefore) {
  if (leaf->isSentinel()) return leaf->firstIndex;
  const Block block(*leaf);
  uint32_t i = 0;
  while (isBefore(block, i)) ++i;
  return leaf->firstIndex + i;
}

}  // namespace

template <class SegmentBefore, class LeafBefore>
LeafCursor::LeafCursor(const Row& row, SegmentBefore isSegmentBefore, LeafBefore isLeafBefore,
                       size_t hint) {
  static constexpr Summary kEndOfEmptyRow;
  const std::vector<Segment>& segments = row.segments();
  if (segments.empty()) {
    leaf_ = runEnd_ = &kEndOfEmptyRow;
    return;
  }
  lastSegment_ = &segments.back();
  const bool isHinted = hint < segments.size() && !isSegmentBefore(segments[hint]) &&
                        (hint == 0 || isSegmentBefore(segments[hint - 1]));
  enter(isHinted ? &segments[hint]
                 : std::partition_point(segments.data(), lastSegment_, isSegmentBefore));
  leaf_ = std::partition_point(leaf_, runEnd_, isLeafBefore);
}

LeafCursor::LeafCursor(const Row& row, uint32_t index)
    : LeafCursor(
          row, [&](const Segment& segment) { return segment.endIndex <= index; },
          [&](const Summary& leaf) { return (&leaf)[1].firstIndex <= index; }) {
  assert(index <= row.size());
}

LeafCursor LeafCursor::startingFrom(const Row& row, Picos time) {
  size_t hint = 0;
  return startingFrom(row, time, hint);
}

LeafCursor LeafCursor::startingFrom(const Row& row, Picos time, size_t& hint) {
  const auto isBefore = [&](const auto& part) { return part.lastStart < time; };
  LeafCursor leaf(row, isBefore, isBefore, hint);
  hint = static_cast<size_t>(leaf.segment_ - row.segments().data());
  return leaf;
}

void LeafCursor::enter(const Segment* segment) {
  SummaryRun run = Row::leavesOf(*segment);
  segment_ = segment;
  pin_ = std::move(run.pin);
  leaf_ = run.first;
  runEnd_ = run.last;
}

uint32_t Row::firstStartingFrom(Picos time) const {
  if (segments_.empty() || segments_.back().lastStart < time) return size();
  return firstNotBefore(LeafCursor::startingFrom(*this, time),
                        [&](const Block& block, uint32_t i) { return block.start(i) < time; });
}

uint32_t Row::firstEndingFrom(Picos time) const {
  const auto isBefore = [&](const auto& part) { return part.lastEnd < time; };
  return firstNotBefore({*this, isBefore, isBefore}, [&](const Block& block, uint32_t i) {
    return block.start(i) + block.duration(i) < time;
  });
}

}  // namespace tracelane
