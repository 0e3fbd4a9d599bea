#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <vector>

#include "core/base/ordering.h"
#include "core/base/time.h"

namespace tracelane {

// The starts and ends of windows, which may overlap, in time order. `places` gets where each
// window's start and end, in turn, stand among them.
inline std::vector<Picos> sortedMarks(const std::vector<TimeRange>& windows,
                                      std::vector<uint32_t>& places) {
  std::vector<Picos> marks;
  for (const TimeRange window : windows) marks.insert(marks.end(), {window.start, window.end});
  const std::vector<uint32_t> order = ascendingIndexes(marks);
  places.resize(order.size());
  for (uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  permute(marks, order);
  return marks;
}

// Shares out time among states. Where several hold at once, the one with the lowest number wins,
// and where none does, the last.
template <size_t kStates>
class TimeLedger {
  static_assert(kStates <= 32);

 public:
  using Times = std::array<Picos, kStates>;

  // The totals are noted as each of these times, which must not decrease, is passed.
  TimeLedger(Picos start, std::vector<Picos> marks) : now_(start), marks_(std::move(marks)) {
    atMarks_.reserve(marks_.size());
    marks_.push_back(INT64_MAX);
    until_.fill(start);
    until_.back() = INT64_MAX;
  }

  // Stretches must come in order of their start. `observe(state, from, to)` hears of each winner.
  template <class Observe>
  void add(size_t state, Picos start, Picos end, Observe observe) {
    assert(state < kStates);
    advanceTo(start, observe);
    if (end <= until_[state]) return;
    until_[state] = end;
    holding_ |= 1U << state;
  }
  void add(size_t state, Picos start, Picos end) {
    add(state, start, end, [](size_t, Picos, Picos) {});
  }

  template <class Observe>
  void advanceTo(Picos time, Observe observe) {
    while (true) {
      while (marks_[atMarks_.size()] <= now_) atMarks_.push_back(won_);
      if (now_ >= time) return;
      const auto winner = static_cast<size_t>(std::countr_zero(holding_));
      if (until_[winner] <= now_) {
        holding_ &= holding_ - 1;
        continue;
      }
      const Picos next = std::min({time, until_[winner], marks_[atMarks_.size()]});
      won_[winner] += next - now_;
      observe(winner, now_, next);
      now_ = next;
    }
  }
  void advanceTo(Picos time) {
    advanceTo(time, [](size_t, Picos, Picos) {});
  }

  [[nodiscard]] const Times& total() const { return won_; }
  [[nodiscard]] const Times& atMark(size_t mark) const { return atMarks_[mark]; }
  // What was won from one mark to another. Both must have been passed.
  [[nodiscard]] Times between(size_t fromMark, size_t toMark) const {
    assert(fromMark < atMarks_.size() && toMark < atMarks_.size());
    Times times;
    for (size_t i = 0; i < kStates; ++i) times[i] = atMarks_[toMark][i] - atMarks_[fromMark][i];
    return times;
  }

 private:
  Picos now_;
  std::vector<Picos> marks_;
  std::vector<Times> atMarks_;
  Times won_{};
  Times until_;
  // A bit for each state that may still hold. Ended ones are cleared only when they would win.
  uint32_t holding_ = 1U << (kStates - 1);
};

}  // namespace tracelane
