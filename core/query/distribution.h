#pragma once

#include <string_view>
#include <vector>

#include "core/query/checkpoint.h"
#include "core/query/scope.h"

namespace tracelane {

struct DurationBin {
  double fromPs;
  double toPs;
  uint32_t count = 0;
};

struct Distribution {
  uint32_t count = 0;
  // Of equal ratio. Instants count in the first.
  std::vector<DurationBin> bins;
  std::vector<EventId> slowest;
};

// The durations of the events of exactly this name.
Distribution distribution(const Trace& trace, std::string_view name, const Scope& scope,
                          Checkpoint* checkpoint = nullptr);

}  // namespace tracelane
