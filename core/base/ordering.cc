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

double robustSpread(const std::vector<double>& values) {
  constexpr double kNormalScale = 1.4826;
  const double centre = median(values);
  std::vector<double> deviations = values;
  for (double& value : deviations) value = std::fabs(value - centre);
  return kNormalScale * median(deviations);
}

}  // namespace tracelane
