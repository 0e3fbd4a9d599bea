#include "core/model/account/time_split.h"

#include <algorithm>
#include <numeric>

namespace tracelane {

Picos TimeSplit::part(part::Part which) const {
  Picos sum = 0;
  for (size_t i = 0; i < reasons.size(); ++i)
    sum += reason::kDescriptions[i].part == which ? reasons[i] : 0;
  return sum;
}

Picos TimeSplit::duration() const {
  return std::accumulate(reasons.begin(), reasons.end(), Picos{0});
}

Picos TimeSplit::deviceBusy() const {
  using namespace reason;
  return reasons[kCompute] + reasons[kCollective] + reasons[kCopyIn] + reasons[kCopyOut] +
         reasons[kCopyWithin] + reasons[kCopyWait];
}

void SplitMean::add(const TimeSplit& split, double weight) {
  for (size_t i = 0; i < reasons_.size(); ++i)
    reasons_[i] += weight * static_cast<PicoSum>(split.reasons[i]);
  idleAfterSync_ += weight * static_cast<PicoSum>(split.idleAfterSync);
  syncCount_ += weight * split.syncCount;
  weight_ += weight;
}

Picos SplitMean::duration() const {
  return weight_ > 0
             ? std::llround(std::accumulate(reasons_.begin(), reasons_.end(), 0.0) / weight_)
             : 0;
}

TimeSplit SplitMean::over(Picos duration) const {
  const PicoSum whole = std::accumulate(reasons_.begin(), reasons_.end(), 0.0);
  TimeSplit split;
  if (whole == 0) {
    split.reasons[reason::kUnrecorded] = duration;
    return split;
  }
  const double factor = static_cast<PicoSum>(duration) / whole;
  for (size_t i = 0; i < reasons_.size(); ++i)
    split.reasons[i] = std::llround(reasons_[i] * factor);
  *std::max_element(split.reasons.begin(), split.reasons.end()) += duration - split.duration();
  split.idleAfterSync = std::llround(idleAfterSync_ * factor);
  split.syncCount = syncCount_ / weight_;
  return split;
}

}  // namespace tracelane
