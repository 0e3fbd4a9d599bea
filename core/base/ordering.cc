#include "core/base/ordering.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace tracelane {

double median(const std::vector<double>& values) {
  if (values.empty()) return 0;
  std::vector<double> copy = values;
  const auto upper = copy.begin() + static_cast<ptrdiff_t>(copy.size() / 2);
  std::nth_element(copy.begin(), upper, copy.end());
  return copy.size() % 2 == 1 ? *upper : (*std::max_element(copy.begin(), upper) + *upper) / 2;
}

double percentile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double rank = std::ceil(share * static_cast<double>(values.size()));
  const auto at = values.begin() + static_cast<ptrdiff_t>(std::max(rank, 1.0)) - 1;
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

double robustSpread(const std::vector<double>& values) {
  constexpr double kNormalScale = 1.4826;
  const double centre = median(values);
  std::vector<double> deviations = values;
  for (double& value : deviations) value = std::fabs(value - centre);
  return kNormalScale * median(deviations);
}

}  // namespace tracelane
