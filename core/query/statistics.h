#pragma once

#include <array>
#include <vector>

#include "core/query/checkpoint.h"
#include "core/query/event_test.h"
#include "core/query/scope.h"

namespace tracelane {

// By nearest rank, so each is a duration that occurred.
constexpr std::array<uint32_t, 3> kPercentiles = {50, 90, 99};

// Sums are doubles: nested events can add up to more than an int64 of picoseconds holds.
struct NameStatistics {
  StringId name = kEmptyString;
  uint32_t count = 0;
  double totalPs = 0;
  double selfPs = 0;
  Picos min = kForever;
  Picos max = 0;
  std::array<Picos, kPercentiles.size()> percentiles{};
};

// Covers each slice and instant that meets the scope, with its whole duration. Sorted by total
// time.
std::vector<NameStatistics> statistics(const Trace& trace, const Scope& scope,
                                       Checkpoint* checkpoint = nullptr,
                                       const EventTest& test = {});

}  // namespace tracelane
