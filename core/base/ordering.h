#pragma once

// Sorting and order statistics. All sorts share one instance of the algorithm, for a small module.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace tracelane {

// The indexes below `count` in sorted order. Ties keep their order.
std::vector<uint32_t> sortedIndexes(size_t count,
                                    const std::function<bool(uint32_t, uint32_t)>& less);
// The indexes of `keys` from the least key to the greatest. Ties keep their order.
std::vector<uint32_t> ascendingIndexes(const std::vector<double>& keys);

template <class T>
void permute(std::vector<T>& items, std::vector<uint32_t> order) {
  for (uint32_t first = 0; first < order.size(); ++first) {
    uint32_t at = first;
    for (; order[at] != first; at = std::exchange(order[at], at)) {
      std::swap(items[at], items[order[at]]);
    }
    order[at] = at;
  }
}

// Ties keep their order.
template <class T, class Less>
void sortWith(std::vector<T>& items, Less less) {
  if (std::is_sorted(items.begin(), items.end(), less)) return;
  permute(items, sortedIndexes(items.size(),
                               [&](uint32_t a, uint32_t b) { return less(items[a], items[b]); }));
}

// Sorts by a numeric key, least first.
template <class T, class Key>
void sortBy(std::vector<T>& items, Key key) {
  std::vector<double> keys(items.size());
  for (size_t i = 0; i < items.size(); ++i) keys[i] = static_cast<double>(key(items[i]));
  permute(items, ascendingIndexes(keys));
}

// These give 0 for no values.
double median(const std::vector<double>& values);
// The standard deviation that the median absolute deviation implies: outliers do not move it.
double robustSpread(const std::vector<double>& values);

}  // namespace tracelane
