#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/time.h"

namespace tracelane {

// A time in which one state holds.
struct Stretch {
  Picos start = 0;
  Picos end = 0;
  uint8_t state = 0;
};

// Gives the stretches of many lanes in order of their start, holding only one of each at a time.
// A lane has `bool next(Stretch&)`, and gives its own in that order.
template <class Lane>
class MergedLanes {
 public:
  struct Head {
    Stretch stretch;
    uint32_t lane;
  };

  explicit MergedLanes(std::vector<Lane> lanes) : lanes_(std::move(lanes)) {
    for (uint32_t lane = 0; lane < lanes_.size(); ++lane) {
      Stretch first;
      if (lanes_[lane].next(first)) heads_.push_back({first, lane});
    }
    std::make_heap(heads_.begin(), heads_.end(), isLater);
  }

  [[nodiscard]] bool empty() const { return heads_.empty(); }
  [[nodiscard]] const Stretch& front() const { return heads_[0].stretch; }
  [[nodiscard]] const Lane& frontLane() const { return lanes_[heads_[0].lane]; }

  void pop() {
    Head head = heads_[0];
    if (!lanes_[head.lane].next(head.stretch)) {
      head = heads_.back();
      heads_.pop_back();
      if (heads_.empty()) return;
    }
    // One lane often stays in front, where std::pop_heap would sink it to the bottom first.
    size_t at = 0;
    for (size_t child = 1; child < heads_.size(); child = 2 * at + 1) {
      if (child + 1 < heads_.size() && isLater(heads_[child], heads_[child + 1])) ++child;
      if (!isLater(head, heads_[child])) break;
      heads_[at] = heads_[child];
      at = child;
    }
    heads_[at] = head;
  }

 private:
  static bool isLater(const Head& a, const Head& b) { return a.stretch.start > b.stretch.start; }

  std::vector<Lane> lanes_;
  std::vector<Head> heads_;
};

}  // namespace tracelane
