#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

namespace tracelane {

// Sorting and order statistics. In every sort, ties keep their order.

// A plain merge sort. The library's costs each caller two kilobytes more of the first download.
template <class T, class Less>
void sortWith(std::vector<T>& items, Less less) {
  if (std::is_sorted(items.begin(), items.end(), less)) return;
  const size_t size = items.size();
  std::vector<T> merged(std::make_move_iterator(items.begin()),
                        std::make_move_iterator(items.end()));
  items.swap(merged);
  for (size_t width = 1; width < size; width *= 2, items.swap(merged)) {
    T* out = merged.data();
    for (size_t from = 0; from < size; from += 2 * width) {
      T* left = items.data() + from;
      T* const middle = left + std::min(width, size - from);
      T* const end = left + std::min(2 * width, size - from);
      for (T* right = middle; left != middle || right != end;) {
        const bool takesRight = left == middle || (right != end && less(*right, *left));
        *out++ = std::move(takesRight ? *right++ : *left++);
      }
    }
  }
}

// The indexes below `count` in sorted order.
template <class Less>
std::vector<uint32_t> sortedIndexes(size_t count, Less less) {
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  sortWith(order, less);
  return order;
}

// The indexes of `keys` from the least key to the greatest.
template <class Key>
std::vector<uint32_t> ascendingIndexes(const std::vector<Key>& keys) {
  return sortedIndexes(keys.size(), [&](uint32_t a, uint32_t b) { return keys[a] < keys[b]; });
}

// Puts the item at `order[i]` in place i.
template <class T>
void permute(std::vector<T>& items, std::vector<uint32_t> order) {
  assert(items.size() == order.size());
  for (uint32_t first = 0; first < order.size(); ++first) {
    uint32_t at = first;
    while (order[at] != first) {
      const uint32_t next = std::exchange(order[at], at);
      std::swap(items[at], items[next]);
      at = next;
    }
    order[at] = at;
  }
}

// Sorts by a key that is worked out once for each item, least first.
template <class T, class Key>
void sortBy(std::vector<T>& items, Key key) {
  std::vector<std::decay_t<std::invoke_result_t<Key, const T&>>> keys;
  keys.reserve(items.size());
  for (const T& item : items) keys.push_back(key(item));
  permute(items, ascendingIndexes(keys));
}

// These give 0 for no values.
double median(const std::vector<double>& values);
// The least value that at least `share` of them do not exceed.
double percentile(std::vector<double> values, double share);
// The standard deviation that the median absolute deviation implies: outliers do not move it.
double robustSpread(const std::vector<double>& values);

}  // namespace tracelane
