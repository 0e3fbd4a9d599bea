#include "core/store/row_builder.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tracelane {
namespace {

constexpr size_t kMinBlockEvents = kMaxBlockEvents / 4;
constexpr size_t kMinChildren = 2;
constexpr size_t kMaxChildren = Row::kMaxChildren;
// Columns are read and written eight bytes at a time.
constexpr size_t kSlackBytes = 8;

// How many of `items`, between the bounds, end at the roundest time. `items[most]` must exist.
template <class Item>
size_t roundestCut(const Item* items, Picos Item::*start, size_t least, size_t most) {
  const auto low = static_cast<uint64_t>(items[least - 1].*start);
  const uint64_t highestFlip = std::bit_floor(low ^ static_cast<uint64_t>(items[most].*start));
  if (highestFlip == 0) return most;
  // A branch-free binary search for the first item past the flip.
  size_t cut = least;
  for (size_t span = most - least + 1; span > 1; span -= span / 2) {
    const bool flipped =
        (static_cast<uint64_t>(items[cut + span / 2 - 1].*start) ^ low) >= highestFlip;
    cut += flipped ? 0 : span / 2;
  }
  return cut;
}

Summary sentinel(uint32_t eventCount, uint32_t endPosition) {
  Summary end;
  end.firstIndex = eventCount;
  end.below = endPosition;
  return end;
}

// Gives the children parents, but for the last few unless `all`. Their `below` must be their own
// position. Returns how many it took.
size_t adopt(std::span<const Summary> children, bool all, std::vector<Summary>& parents) {
  size_t from = 0;
  while (children.size() - from > (all ? 0 : kMaxChildren)) {
    const size_t size =
        children.size() - from <= kMaxChildren
            ? children.size() - from
            : roundestCut(&children[from], &Summary::firstStart, kMinChildren, kMaxChildren);
    Summary parent = children[from];
    for (const Summary& child : children.subspan(from + 1, size - 1)) {
      parent.lastStart = child.lastStart;
      parent.lastEnd = child.lastEnd;
      parent.totalDuration += child.totalDuration;
      if (child.longestDuration <= parent.longestDuration) continue;
      parent.longestStart = child.longestStart;
      parent.longestDuration = child.longestDuration;
      parent.longestIndex = child.longestIndex;
      parent.longestType = child.longestType;
    }
    parents.push_back(parent);
    from += size;
  }
  return from;
}

// `level` ends with its sentinel.
std::vector<Page> pagesOf(std::span<const Summary> level) {
  std::vector<Page> pages;
  for (size_t from = 0; from + 1 < level.size(); from += Row::kPageSummaries) {
    const size_t sizeBytes =
        std::min(level.size() - from, Row::kPageSummaries + kMaxChildren) * sizeof(Summary);
    std::memcpy(pages.emplace_back(Page::blank(sizeBytes)).edit(), &level[from], sizeBytes);
  }
  return pages;
}

}  // namespace

void RowBuilder::addSegment(std::span<const Summary> leaves, std::span<const uint8_t> blocks) {
  const size_t count = leaves.size();
  Page page = Page::blank((count + 1) * sizeof(Summary) + blocks.size());
  auto* const placed = reinterpret_cast<Summary*>(page.edit());
  for (size_t i = 0; i < count; ++i) {
    placed[i] = leaves[i];
    placed[i].below += static_cast<uint32_t>((count + 1 - i) * sizeof(Summary));
  }
  placed[count] =
      sentinel(leaves.back().firstIndex + Block(0, &blocks[leaves.back().below]).size(), 0);
  std::copy(blocks.begin(), blocks.end(), reinterpret_cast<uint8_t*>(placed + count + 1));
  addSegment(std::move(page));
}

void RowBuilder::addSegment(Page page) {
  const auto* const leaves = reinterpret_cast<const Summary*>(page.bytes());
  const auto firstPosition = static_cast<uint32_t>(segments_.size() * Row::kSegmentPositions);
  uint32_t count = 0;
  for (; !leaves[count].isSentinel(); ++count)
    orphans_.emplace_back(leaves[count]).below = firstPosition + count;
  const Summary& last = leaves[count - 1];
  packedCount_ = leaves[count].firstIndex;
  segments_.push_back({std::move(page), last.lastStart, last.lastEnd, packedCount_, count});

  const auto adopted = static_cast<ptrdiff_t>(adopt(orphans_, false, parents_));
  orphans_.erase(orphans_.begin(), orphans_.begin() + adopted);
}

Row RowBuilder::finish() && {
  if (!staged_.events().empty()) packSegment(true);
  staged_ = {};
  Row row;
  row.topEnd_ = static_cast<uint32_t>(segments_.size() * Row::kSegmentPositions);
  row.segments_ = std::move(segments_);
  row.segments_.shrink_to_fit();
  std::vector<Summary> children = std::move(orphans_);
  std::vector<Summary> level = std::move(parents_);
  while (!level.empty() || children.size() > kMaxChildren) {
    adopt(children, true, level);
    level.push_back(sentinel(packedCount_, row.topEnd_));
    row.upperLevels_.push_back(pagesOf(level));
    level.pop_back();
    children = std::exchange(level, {});
    row.topEnd_ = 0;
    for (Summary& child : children) child.below = row.topEnd_++;
  }
  return row;
}

void RowBuilder::packSegment(bool all) {
  // The size is known only once packed, so blocks go to a scratch buffer first.
  // The core has one thread, and Debian's Emscripten cannot link a thread_local.
  static std::vector<uint8_t> scratch;
  static std::vector<Summary> leaves(kSegmentEvents / kMinBlockEvents + 1);
  static_assert(kSegmentEvents / kMinBlockEvents < Row::kSegmentPositions);
  const std::span events = staged_.events();
  const size_t mostBytes = events.size() * (Block::kHeaderBytes + sizeof(LooseEvent)) +
                           staged_.payloadOffset(events.size()) + 2 * kSlackBytes;
  if (scratch.size() < mostBytes) scratch.resize(mostBytes);

  uint8_t* out = scratch.data();
  size_t leafCount = 0;
  size_t from = 0;
  while (events.size() - from > (all ? 0 : kMaxBlockEvents)) {
    const size_t size =
        events.size() - from <= kMaxBlockEvents
            ? events.size() - from
            : roundestCut(&events[from], &LooseEvent::start, kMinBlockEvents, kMaxBlockEvents);
    Summary& leaf = leaves[leafCount++];
    leaf.below = static_cast<uint32_t>(out - scratch.data());
    out = packBlock(from, from + size, leaf, out);
    from += size;
  }
  addSegment({leaves.data(), leafCount}, {scratch.data(), out + kSlackBytes});
  staged_.dropFirst(from);
}

uint8_t* RowBuilder::packBlock(size_t from, size_t to, Summary& leaf, uint8_t* out) {
  const std::span events = staged_.events().subspan(from, to - from);
  const Picos firstStart = events.front().start;
  const LooseEvent* longest = events.data();
  Picos longestDuration = 0;
  Picos totalDuration = 0;
  TypeId leastType = kNoType;
  TypeId greatestType = 0;
  for (const LooseEvent& event : events) {
    longest = event.duration > longestDuration ? &event : longest;
    longestDuration = std::max(longestDuration, event.duration);
    totalDuration += event.duration;
    leastType = std::min(leastType, event.type);
    greatestType = std::max(greatestType, event.type);
  }

  leaf.firstStart = firstStart;
  leaf.lastStart = events.back().start;
  leaf.lastEnd = events.back().start + events.back().duration;
  leaf.totalDuration = totalDuration;
  leaf.longestStart = longest->start;
  leaf.longestDuration = longestDuration;
  leaf.longestIndex = packedCount_ + static_cast<uint32_t>(longest - events.data());
  leaf.longestType = longest->type;
  leaf.firstIndex = packedCount_;
  packedCount_ += static_cast<uint32_t>(events.size());

  const uint8_t startWidth = bytesNeeded(static_cast<uint64_t>(leaf.lastStart - firstStart));
  const uint8_t durationWidth = bytesNeeded(static_cast<uint64_t>(longestDuration));
  const uint8_t typeWidth = bytesNeeded(greatestType - leastType);
  *out++ = startWidth;
  *out++ = durationWidth;
  *out++ = typeWidth;
  *out++ = static_cast<uint8_t>(events.size());
  store(std::exchange(out, out + sizeof(TypeId)), leastType);
  for (const LooseEvent& event : events) {
    store(std::exchange(out, out + startWidth), event.start - firstStart);
  }
  for (const LooseEvent& event : events) {
    store(std::exchange(out, out + durationWidth), event.duration);
  }
  for (const LooseEvent& event : events)
    store(std::exchange(out, out + typeWidth), event.type - leastType);

  const uint8_t* payloads = staged_.payload(events.front());
  const size_t payloadBytes = staged_.payloadOffset(to) - events.front().payloadOffset;
  for (size_t i = 0; i < payloadBytes; i += 8) store(out + i, load<uint64_t>(payloads + i));
  return out + payloadBytes;
}

}  // namespace tracelane
