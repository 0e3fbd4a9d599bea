#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace tracelane {

// Gives the same numbers for a seed on every platform, which the standard distributions do not.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  int64_t below(int64_t bound) {
    return static_cast<int64_t>(bits() % static_cast<uint64_t>(bound));
  }
  size_t index(size_t size) { return bits() % size; }
  bool oneIn(int64_t chances) { return below(chances) == 0; }
  // Below 2^mostBits, and as likely to be short as long.
  int64_t anyMagnitude(int mostBits) { return below(int64_t{1} << below(mostBits + 1)); }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[index(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tracelane
