#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/base/address_ranges.h"
#include "core/dialects/allocation_stacks.h"
#include "core/store/track.h"

namespace tracelane {

// Counts an allocator's allocations and frees, or a program's planned ones, from 0.
using Moment = uint32_t;
constexpr Moment kNeverFreed = UINT32_MAX;

// Where blocks come from. Each part is empty where the profile does not say.
struct BlockOwner {
  std::string op;
  std::string module;
  std::string source;
  std::string shape;
  // A frame on each line, innermost first.
  std::string stack;
  std::string instruction;
  Phase phase = Phase::kUnknown;
};

struct MemoryBlock {
  [[nodiscard]] bool isAliveAt(Moment moment) const { return born <= moment && moment < freed; }

  int64_t bytes = 0;
  // Of `bytes`, what the layout or the allocator added.
  int64_t paddingBytes = 0;
  uint64_t address = 0;
  Moment born = 0;
  Moment freed = kNeverFreed;
  uint32_t owner = 0;
  EventId event = kNoEvent;
  BlockRole role = BlockRole::kUnknown;
  // It was there when the recording began.
  bool isOlder = false;
};

struct SegmentChange {
  // It holds from this moment on.
  Moment moment;
  uint64_t start;
  AddressRanges::Range range;
  bool isRelease;
};

// A request that the allocator could not meet.
struct MemoryFailure {
  // The last one before it.
  Moment moment = 0;
  EventId event = kNoEvent;
  // How many changes of segments came before it.
  size_t segmentChanges = 0;
};

// The blocks of one allocator, or of one memory space of a program, in one form for all sources.
struct MemoryMap {
  enum class Source : uint8_t { kTrace, kSnapshot, kProgram };

  [[nodiscard]] Moment momentCount() const { return static_cast<Moment>(usedBytes.size()); }
  [[nodiscard]] int64_t peakBytes() const { return usedBytes[peak]; }

  Source source = Source::kTrace;
  std::string name;
  // Only a program has a label, and only the others have a host.
  std::string program;
  HostId host = 0;

  // These have an item for each moment, and say how things are after it. There is at least one.
  std::vector<int64_t> usedBytes;
  // Empty where it is not recorded.
  std::vector<int64_t> reservedBytes;
  // From the host's first event. Empty for a program.
  std::vector<Picos> times;
  // Empty unless it is a program.
  std::vector<std::string_view> instructions;
  Moment peak = 0;

  // The oldest first.
  std::vector<MemoryBlock> blocks;
  std::deque<BlockOwner> owners;
  std::vector<SegmentChange> segments;
  std::vector<MemoryFailure> failures;
  // Why some of the memory has no owner, and how to record it.
  std::vector<std::string> notes;
};

}  // namespace tracelane
