#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace tracelane {

// A vector for the per-event loops. Unlike std::vector's, its appending is small enough to be
// inlined there, and it lets a writer fill room that nothing has zeroed first.
template <class T>
class PlainVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PlainVector() = default;
  PlainVector(PlainVector&& other) noexcept { *this = std::move(other); }
  PlainVector& operator=(PlainVector&& other) noexcept {
    items_ = std::move(other.items_);
    end_ = std::exchange(other.end_, nullptr);
    limit_ = std::exchange(other.limit_, nullptr);
    return *this;
  }
  PlainVector(const PlainVector&) = delete;
  PlainVector& operator=(const PlainVector&) = delete;
  ~PlainVector() = default;

  // Where the next `count` items go. They join the vector with `advance`.
  [[gnu::always_inline]] T* room(size_t count) {
    if (static_cast<size_t>(limit_ - end_) < count) [[unlikely]] {
      reallocate(size() + std::max(count, size() / 2));
    }
    return end_;
  }
  void advance(size_t count) { end_ += count; }
  [[gnu::always_inline]] void push(const T& item) {
    if (end_ == limit_) [[unlikely]] {
      reallocate(size() + 1 + size() / 2);
    }
    *end_++ = item;
  }

  void dropFirst(size_t count) { end_ = std::copy(data() + count, end_, data()); }
  void shrink() { reallocate(size()); }
  [[gnu::noinline]] void reallocate(size_t capacity) {
    // Half of a 32-bit heap, below which sizes cannot wrap.
    if (capacity > INT32_MAX / sizeof(T)) throw std::bad_alloc();
    Items items(new T[capacity]);
    end_ = std::copy(data(), end_, items.get());
    limit_ = items.get() + capacity;
    items_ = std::move(items);
  }

  [[nodiscard]] T* data() const { return items_.get(); }
  [[nodiscard]] T* end() const { return end_; }
  [[nodiscard]] bool isFull() const { return end_ == limit_; }
  [[nodiscard]] size_t size() const { return static_cast<size_t>(end_ - data()); }
  [[nodiscard]] std::span<T> items() const { return {data(), end_}; }

 private:
  using Items = std::unique_ptr<T[]>;  // NOLINT(*-avoid-c-arrays)

  Items items_;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace tracelane
