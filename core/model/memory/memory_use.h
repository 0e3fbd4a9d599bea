#pragma once

#include <string>
#include <vector>

#include "core/model/roles.h"

namespace tracelane {

// One allocation or free.
struct MemorySample {
  // From the host's first event, so that it survives a move of the host.
  Picos sinceHostStart;
  // After it.
  int64_t bytesInUse;
  uint64_t address;
  EventId event;
  bool isAllocation;
};

struct Allocator {
  std::string name;
  ProcessId process = 0;
  // In time order, and at least one.
  std::vector<MemorySample> samples;
  // The last sample with the most bytes in use.
  size_t peak = 0;
  // PyTorch's first traces give only sizes: use counts from the recording's start, and a free
  // cannot be paired with its allocation.
  bool relative = false;

  // The allocations among the samples [from, last] that are not freed by then.
  [[nodiscard]] std::vector<size_t> liveAt(size_t last, size_t from = 0) const;
};

// Sorted by name.
std::vector<Allocator> readAllocators(const Trace& trace, const Roles& roles, HostId host);

}  // namespace tracelane
