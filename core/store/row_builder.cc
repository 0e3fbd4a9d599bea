#include "core/store/row_builder.h"

#include <algorithm>
#include <utility>

namespace tracelane {
namespace {

constexpr size_t kMinBlockEvents = kMaxBlockEvents / 4;
constexpr size_t kMinChildren = 2;
constexpr size_t kMaxChildren = 8;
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

Summary sentinel(uint32_t eventCount, size_t childCount) {
  Summary end;
  end.firstIndex = eventCount;
  end.firstChild = static_cast<uint32_t>(childCount);
  return end;
}

std::vector<Summary> summarize(const std::vector<Summary>& children) {
  const size_t count = children.size() - 1;
  std::vector<Summary> parents;
  for (size_t from = 0, size = 0; from < count; from += size) {
    size = count - from <= kMaxChildren
               ? count - from
               : roundestCut(&children[from], &Summary::firstStart, kMinChildren, kMaxChildren);
    Summary parent = children[from];
    parent.firstChild = static_cast<uint32_t>(from);
    for (const Summary& child : std::span(children).subspan(from + 1, size - 1)) {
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
  }
  parents.push_back(sentinel(children.back().firstIndex, count));
  parents.shrink_to_fit();
  return parents;
}

}  // namespace

void RowBuilder::addSegment(std::vector<uint8_t> blocks, std::span<const Summary> leaves) {
  const uint8_t* segment = segments_.emplace_back(std::move(blocks)).data();
  for (const Summary& leaf : leaves) leaves_.emplace_back(leaf).block = segment + leaf.firstChild;
  packedCount_ = leaves_.back().firstIndex + Block(leaves_.back()).size();
}

Row RowBuilder::finish() && {
  if (!staged_.events().empty()) packSegment(true);
  staged_ = {};
  leaves_.push_back(sentinel(packedCount_, 0));
  leaves_.shrink_to_fit();
  Row row;
  row.segments_ = std::move(segments_);
  row.levels_.push_back(std::move(leaves_));
  while (row.levels_.back().size() > kMaxChildren + 1) {
    row.levels_.push_back(summarize(row.levels_.back()));
  }
  return row;
}

void RowBuilder::packSegment(bool all) {
  // The size is known only once packed, so blocks go to a scratch buffer first.
  // The core has one thread, and Debian's Emscripten cannot link a thread_local.
  static std::vector<uint8_t> scratch;
  const std::span events = staged_.events();
  const size_t mostBytes = events.size() * (Block::kHeaderBytes + sizeof(LooseEvent)) +
                           staged_.payloadOffset(events.size()) + 2 * kSlackBytes;
  if (scratch.size() < mostBytes) scratch.resize(mostBytes);

  const size_t firstLeaf = leaves_.size();
  uint8_t* out = scratch.data();
  size_t from = 0;
  while (events.size() - from > kMaxBlockEvents) {
    const size_t size =
        roundestCut(&events[from], &LooseEvent::start, kMinBlockEvents, kMaxBlockEvents);
    out = packBlock(from, from + size, out);
    from += size;
  }
  if (all && from < events.size()) {
    out = packBlock(from, events.size(), out);
    from = events.size();
  }
  const uint8_t* segment = segments_.emplace_back(scratch.data(), out + kSlackBytes).data();
  for (Summary& leaf : std::span(leaves_).subspan(firstLeaf)) {
    leaf.block = segment + (leaf.block - scratch.data());
  }
  staged_.dropFirst(from);
}

uint8_t* RowBuilder::packBlock(size_t from, size_t to, uint8_t* out) {
  const std::span events = staged_.events().subspan(from, to - from);
  const Picos firstStart = events.front().start;
  const LooseEvent* longest = events.data();
  Picos longestDuration = 0;
  Picos totalDuration = 0;
  TypeId typeBits = 0;
  for (const LooseEvent& event : events) {
    longest = event.duration > longestDuration ? &event : longest;
    longestDuration = std::max(longestDuration, event.duration);
    totalDuration += event.duration;
    typeBits |= event.type;
  }

  Summary& leaf = leaves_.emplace_back();
  leaf.firstStart = firstStart;
  leaf.lastStart = events.back().start;
  leaf.lastEnd = events.back().start + events.back().duration;
  leaf.totalDuration = totalDuration;
  leaf.longestStart = longest->start;
  leaf.longestDuration = longestDuration;
  leaf.longestIndex = packedCount_ + static_cast<uint32_t>(longest - events.data());
  leaf.longestType = longest->type;
  leaf.firstIndex = packedCount_;
  leaf.block = out;
  packedCount_ += static_cast<uint32_t>(events.size());

  const uint8_t startWidth = bytesNeeded(static_cast<uint64_t>(leaf.lastStart - firstStart));
  const uint8_t durationWidth = bytesNeeded(static_cast<uint64_t>(longestDuration));
  const uint8_t typeWidth = bytesNeeded(typeBits);
  *out++ = startWidth;
  *out++ = durationWidth;
  *out++ = typeWidth;
  *out++ = static_cast<uint8_t>(events.size());
  for (const LooseEvent& event : events) {
    store(std::exchange(out, out + startWidth), event.start - firstStart);
  }
  for (const LooseEvent& event : events) {
    store(std::exchange(out, out + durationWidth), event.duration);
  }
  for (const LooseEvent& event : events) store(std::exchange(out, out + typeWidth), event.type);

  const uint8_t* payloads = staged_.payload(events.front());
  const size_t payloadBytes = staged_.payloadOffset(to) - events.front().payloadOffset;
  for (size_t i = 0; i < payloadBytes; i += 8) store(out + i, load<uint64_t>(payloads + i));
  return out + payloadBytes;
}

}  // namespace tracelane
