#include "core/store/counter_series.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tracelane {
namespace {

constexpr size_t kFanOut = 8;
constexpr Extremes kNothing{INFINITY, -INFINITY};

Extremes extremesOf(const CounterSeries::Sample& sample) { return {sample.value, sample.value}; }

void include(Extremes& total, Extremes part) {
  total = {std::min(total.min, part.min), std::max(total.max, part.max)};
}

}  // namespace

CounterSeries::CounterSeries(StringId name, PagedArray<Sample> samples)
    : name_(name), samples_(std::move(samples)) {
  samples_.shrink();
  for (size_t width = kFanOut; width <= samples_.size(); width *= kFanOut) {
    PagedArray<Extremes> level;
    for (size_t first = 0; level.size() < samples_.size() / width; first += kFanOut) {
      Extremes total = kNothing;
      for (size_t i = first; i < first + kFanOut; ++i)
        include(total, levels_.empty() ? extremesOf(samples_[i]) : levels_.back()[i]);
      level.push(total);
    }
    level.shrink();
    levels_.push_back(std::move(level));
  }
}

size_t CounterSeries::firstFrom(Picos time, size_t from) const {
  const size_t size = samples_.size();
  size_t step = 1;
  for (; from + step < size && samples_[from + step].time < time; step *= 2) from += step;
  return samples_.partitionPoint(from, std::min(size, from + step),
                                 [&](const Sample& sample) { return sample.time < time; });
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
  takeEnds([&](size_t i) { return extremesOf(samples_[i]); });
  for (const auto& level : levels_) takeEnds([&](size_t i) { return level[i]; });
  return total;
}

}  // namespace tracelane
