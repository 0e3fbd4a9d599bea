#include "core/store/counter_series.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tracelane {
namespace {

constexpr size_t kFanOut = 8;
constexpr Extremes kNothing{INFINITY, -INFINITY};

void include(Extremes& total, Extremes part) {
  total = {std::min(total.min, part.min), std::max(total.max, part.max)};
}

}  // namespace

CounterSeries::CounterSeries(StringId name, std::vector<Sample> samples)
    : name_(name), samples_(std::move(samples)) {
  samples_.shrink_to_fit();
  for (size_t width = kFanOut; width <= samples_.size(); width *= kFanOut) {
    std::vector<Extremes> level(samples_.size() / width, kNothing);
    for (size_t i = 0; i < level.size() * kFanOut; ++i) {
      include(level[i / kFanOut],
              levels_.empty() ? Extremes{samples_[i].value, samples_[i].value} : levels_.back()[i]);
    }
    levels_.push_back(std::move(level));
  }
}

Extremes CounterSeries::extremes(size_t from, size_t to) const {
  Extremes total = kNothing;
  // Takes the ragged ends on each level, and leaves the aligned middle to the next.
  const auto takeEnds = [&](auto at) {
    while (from < to && from % kFanOut != 0) include(total, at(from++));
    while (from < to && to % kFanOut != 0) include(total, at(--to));
    from /= kFanOut;
    to /= kFanOut;
  };
  takeEnds([&](size_t i) { return Extremes{samples_[i].value, samples_[i].value}; });
  for (const auto& level : levels_) takeEnds([&](size_t i) { return level[i]; });
  return total;
}

}  // namespace tracelane
