#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <vector>

#include "core/base/page.h"
#include "core/base/plain_vector.h"

namespace tracelane {

// An array whose items may be on disk, so it gives copies of them. Those past the last whole page
// stay in memory, and a short array costs what a vector does.
template <class T>
class PagedArray {
 public:
  static constexpr size_t kPageItems = std::bit_floor((16 << 10) / sizeof(T));

  PagedArray() = default;
  // All bits are zero.
  explicit PagedArray(size_t size) {
    for (; size >= kPageItems; size -= kPageItems) pages_.push_back(Page::zeros(kPageBytes));
    std::fill_n(reinterpret_cast<uint8_t*>(tail_.room(size)), size * sizeof(T), 0);
    tail_.advance(size);
  }

  [[nodiscard]] size_t size() const { return pages_.size() * kPageItems + tail_.size(); }

  T operator[](size_t index) const {
    assert(index < size());
    const size_t page = index / kPageItems;
    const T* const items =
        page < pages_.size() ? reinterpret_cast<const T*>(pages_[page].bytes()) : tail_.data();
    return items[index % kPageItems];
  }

  // The reference lasts until any page is made or read.
  T& edit(size_t index) {
    assert(index < size());
    const size_t page = index / kPageItems;
    T* const items =
        page < pages_.size() ? reinterpret_cast<T*>(pages_[page].edit()) : tail_.data();
    return items[index % kPageItems];
  }

  void push(T item) {
    if (tail_.isFull()) [[unlikely]] {
      makeRoom();
    }
    *tail_.end() = item;
    tail_.advance(1);
  }

  void shrink() {
    tail_.shrink();
    pages_.shrink_to_fit();
  }

  // The first index in [from, to) whose item is not `isBefore`, as std::partition_point finds it.
  template <class IsBefore>
  [[nodiscard]] size_t partitionPoint(size_t from, size_t to, IsBefore isBefore) const {
    while (from < to) {
      const size_t middle = from + (to - from) / 2;
      if (isBefore((*this)[middle])) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  struct Iterator {
    const PagedArray* array;
    size_t index;

    T operator*() const { return (*array)[index]; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

  // For an image: see core/import/image/archive.h.
  template <class Archive>
  void transferParts(Archive& archive) {
    archive(pages_, tail_);
  }

 private:
  static constexpr size_t kPageBytes = kPageItems * sizeof(T);

  [[gnu::noinline]] void makeRoom() {
    if (tail_.size() < kPageItems)
      return tail_.reallocate(std::min(kPageItems, 2 * tail_.size() + 1));
    Page page = Page::blank(kPageBytes);
    std::memcpy(page.edit(), tail_.data(), kPageBytes);
    pages_.push_back(std::move(page));
    tail_.dropFirst(kPageItems);
  }

  std::vector<Page> pages_;
  PlainVector<T> tail_;
};

}  // namespace tracelane
