#pragma once

// What is alive at one moment of a memory map.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/model/memory/memory_map.h"
#include "core/store/trace.h"

namespace tracelane {

// A moment by its number or its time, or else the peak.
struct MomentChoice {
  [[nodiscard]] bool isSet() const { return number || time; }
  // Throws for a time in a program.
  [[nodiscard]] Moment in(const Trace& trace, const MemoryMap& map) const;
  bool operator==(const MomentChoice&) const = default;

  std::optional<Moment> number;
  std::optional<Picos> time;
};

// Null for a program.
std::optional<Picos> timeOf(const Trace& trace, const MemoryMap& map, Moment moment);

// The live blocks of one role, op, module and line of code.
struct MemoryHolding {
  const MemoryMap* map = nullptr;
  // Null for memory of no known block.
  const MemoryBlock* largest = nullptr;
  double bytes = 0;
  double paddingBytes = 0;
  size_t blockCount = 0;

  [[nodiscard]] const BlockOwner& owner() const;
  [[nodiscard]] BlockRole role() const {
    return largest != nullptr ? largest->role : BlockRole::kUnknown;
  }
};

// The most bytes first. They add up to what is in use.
std::vector<MemoryHolding> holdingsAt(const MemoryMap& map, Moment moment);
std::array<double, kBlockRoleCount> bytesByRole(const std::vector<MemoryHolding>& holdings);

enum class MemoryGrouping : uint8_t { kStack, kModule, kOp };

struct MemoryNode {
  std::string name;
  // Comes before it. Null at the top.
  std::optional<uint32_t> parent;
  double bytes = 0;
  double selfBytes = 0;
  size_t blockCount = 0;
  // A block of its largest owner. Null for memory of no known block.
  const MemoryBlock* largest = nullptr;
};

std::vector<MemoryNode> memoryTree(const MemoryMap& map, Moment moment, MemoryGrouping grouping);

// Memory that the allocator holds and does not use. Only a snapshot says where it lies.
struct FreePieces {
  double totalBytes = 0;
  double largestBytes = 0;
  // Among those that the stream may use.
  double largestOfStreamBytes = 0;
  size_t count = 0;
};

// After so many changes of segments or, without a number, those before the moment.
FreePieces freePiecesAt(const MemoryMap& map, Moment moment,
                        std::optional<size_t> segmentChanges = {}, uint64_t stream = 0);

struct FailureCause {
  double requestedBytes = 0;
  // Enough was free, but no piece of it served.
  bool isFragmented = false;
  // Sentences.
  std::string why;
};

FailureCause causeOf(const Trace& trace, const MemoryMap& map, const MemoryFailure& failure);

}  // namespace tracelane
