#include "core/base/ordering.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace tracelane {

std::vector<uint32_t> sortedIndexes(size_t count,
                                    const std::function<bool(uint32_t, uint32_t)>& less) {
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](uint32_t a, uint32_t b) { return less(a, b); };
  if (!std::is_sorted(order.begin(), order.end(), before)) {
    std::stable_sort(order.begin(), order.end(), before);
  }
  return order;
}

std::vector<uint32_t> ascendingIndexes(const std::vector<double>& keys) {
  std::vector<uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::is_sorted(keys.begin(), keys.end())) return order;
  std::stable_sort(order.begin(), order.end(), [values = keys.data()](uint32_t a, uint32_t b) {
    return values[a] < values[b];
  });
  return order;
}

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
