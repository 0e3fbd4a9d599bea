#include "core/store/event_buffer.h"

#include <algorithm>
#include <vector>

namespace tracelane {
namespace {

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
  LooseEvent* const base = events_.data();
  std::vector<size_t> runEnds;
  for (size_t i = 1; i <= events_.size(); ++i) {
    if (i == events_.size() || comesBefore(base[i], base[i - 1])) runEnds.push_back(i);
  }
  std::vector<LooseEvent> scratch;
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
  payloads_.dropFirst(droppedBytes);
  events_.dropFirst(count);
  for (LooseEvent& event : events_.items()) event.payloadOffset -= droppedBytes;
}

}  // namespace tracelane
