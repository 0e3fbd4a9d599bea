#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>

namespace tracelane {

using Picos = int64_t;

constexpr Picos kPicosPerNano = 1'000;
constexpr Picos kPicosPerMicro = 1'000'000;
constexpr Picos kPicosPerMilli = 1'000'000'000;
constexpr Picos kPicosPerSecond = 1'000'000'000'000;

// About 13 days. Importers keep each start, duration and shift within it, so sums cannot overflow.
constexpr Picos kMaxSpan = Picos{1} << 60;
// Stands for "no bound" in a range, and survives a shift by any track's offset.
constexpr Picos kForever = Picos{5} << 60;

// A sum over many events, which may pass what Picos holds. It is exact up to 2.5 hours.
using PicoSum = double;

// A closed interval.
struct TimeRange {
  Picos start = -kForever;
  Picos end = kForever;

  [[nodiscard]] bool meets(Picos from, Picos to) const { return from <= end && to >= start; }
  [[nodiscard]] Picos duration() const { return end - start; }
};

inline double toMillis(Picos time) { return static_cast<double>(time) / kPicosPerMilli; }
inline double toMicros(Picos time) { return static_cast<double>(time) / kPicosPerMicro; }

double toMillis(std::floating_point auto sum) { return sum / kPicosPerMilli; }
double toMicros(std::floating_point auto sum) { return sum / kPicosPerMicro; }

// Saturates at kForever.
inline Picos fromMillis(double millis) {
  constexpr auto kBound = static_cast<double>(kForever);
  return std::llround(std::fmax(-kBound, std::fmin(kBound, millis * kPicosPerMilli)));
}

}  // namespace tracelane
