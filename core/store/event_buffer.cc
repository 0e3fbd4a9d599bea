#include "core/store/event_buffer.h"

#include <algorithm>
#include <new>

namespace tracelane {
namespace {

constexpr size_t kMaxPayloadBytes = size_t{1} << 30;

bool comesBefore(const LooseEvent& a, const LooseEvent& b) {
  return a.start != b.start ? a.start < b.start : a.duration > b.duration;
}

// Merges two sorted neighbours, moving only the part where they interleave.
void mergeRuns(LooseEvent* first, LooseEvent* middle, LooseEvent* last,
               std::vector<LooseEvent>& scratch) {
  first = std::upper_bound(first, middle, *middle, comesBefore);
  scratch.assign(first, middle);
  for (const LooseEvent& left : scratch) {
    while (middle != last && comesBefore(*middle, left)) *first++ = *middle++;
    *first++ = left;
  }
}

}  // namespace

void EventBuffer::sort() {
  std::vector<size_t> runEnds;
  for (size_t i = 1; i <= events_.size(); ++i) {
    if (i == events_.size() || comesBefore(events_[i], events_[i - 1])) runEnds.push_back(i);
  }
  std::vector<LooseEvent> scratch;
  LooseEvent* const base = events_.data();
  while (runEnds.size() > 1) {
    size_t merged = 0;
    for (size_t run = 0, from = 0; run < runEnds.size(); run += 2) {
      const size_t to = runEnds[std::min(run + 1, runEnds.size() - 1)];
      if (runEnds[run] != to) mergeRuns(base + from, base + runEnds[run], base + to, scratch);
      runEnds[merged++] = from = to;
    }
    runEnds.resize(merged);
  }
}

void EventBuffer::dropFirst(size_t count) {
  const uint32_t droppedBytes = payloadOffset(count);
  std::copy(payloads_.data() + droppedBytes, payloads_.data() + usedBytes_, payloads_.data());
  usedBytes_ -= droppedBytes;
  events_.erase(events_.begin(), events_.begin() + static_cast<ptrdiff_t>(count));
  for (LooseEvent& event : events_) event.payloadOffset -= droppedBytes;
}

void EventBuffer::grow(size_t bytes) {
  const size_t needed = usedBytes_ + bytes + 8;
  if (needed > kMaxPayloadBytes) throw std::bad_alloc();
  payloads_.resize(needed + needed / 2);
}

}  // namespace tracelane
