#include "core/base/address_ranges.h"

#include <algorithm>
#include <iterator>

namespace tracelane {

void AddressRanges::add(uint64_t start, Range range) {
  if (range.end <= start) return;
  remove(start, range.end);
  totalBytes_ += range.end - start;
  const auto joins = [&](const Range& other) {
    return range.isExpandable && other.isExpandable && other.stream == range.stream;
  };
  auto next = ranges_.lower_bound(start);
  if (next != ranges_.end() && next->first == range.end && joins(next->second)) {
    range.end = next->second.end;
    next = ranges_.erase(next);
  }
  if (next != ranges_.begin() && std::prev(next)->second.end == start &&
      joins(std::prev(next)->second)) {
    std::prev(next)->second.end = range.end;
  } else {
    ranges_.emplace_hint(next, start, range);
  }
}

void AddressRanges::remove(uint64_t start, uint64_t end) {
  if (end <= start) return;
  auto at = ranges_.upper_bound(start);
  if (at != ranges_.begin() && std::prev(at)->second.end > start) --at;
  while (at != ranges_.end() && at->first < end) {
    const auto [from, range] = *at;
    at = ranges_.erase(at);
    totalBytes_ -= std::min(end, range.end) - std::max(start, from);
    if (from < start) ranges_.emplace(from, Range{start, range.stream, range.isExpandable});
    if (range.end > end) ranges_.emplace(end, range);
  }
}

}  // namespace tracelane
