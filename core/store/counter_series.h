#pragma once

#include <cstdint>
#include <vector>

#include "core/base/time.h"
#include "core/store/string_pool.h"

namespace tracelane {

struct Extremes {
  double min;
  double max;
};

// The samples of one numeric argument of a counter track, indexed for their extremes.
class CounterSeries {
 public:
  struct Sample {
    // In the track's own clock.
    Picos time;
    double value;
    // The event's index in the track's row.
    uint32_t eventIndex;
  };

  // `samples` are in time order, and there is at least one.
  CounterSeries(StringId name, std::vector<Sample> samples);

  [[nodiscard]] StringId name() const { return name_; }
  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  // Over the samples [from, to), in logarithmic time.
  [[nodiscard]] Extremes extremes(size_t from, size_t to) const;

 private:
  StringId name_;
  std::vector<Sample> samples_;
  // An entry of level n stands for 8^(n + 1) samples.
  std::vector<std::vector<Extremes>> levels_;
};

}  // namespace tracelane
