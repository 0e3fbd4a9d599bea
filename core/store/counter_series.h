#pragma once

#include <cstdint>
#include <vector>

#include "core/base/paged_array.h"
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

  CounterSeries() = default;
  // `samples` are in time order, and there is at least one.
  CounterSeries(StringId name, PagedArray<Sample> samples);

  [[nodiscard]] StringId name() const { return name_; }
  [[nodiscard]] const PagedArray<Sample>& samples() const { return samples_; }
  // The first sample at or after a time, and not before `from`. It is quick where that is near.
  [[nodiscard]] size_t firstFrom(Picos time, size_t from = 0) const;
  // Over the samples [from, to), in logarithmic time.
  [[nodiscard]] Extremes extremes(size_t from, size_t to) const;

  // For an image: see core/import/image/archive.h.
  template <class Archive>
  void transferParts(Archive& archive) {
    archive(name_, samples_, levels_);
  }

 private:
  StringId name_ = kEmptyString;
  PagedArray<Sample> samples_;
  // An entry of level n stands for 8^(n + 1) samples.
  std::vector<PagedArray<Extremes>> levels_;
};

}  // namespace tracelane
