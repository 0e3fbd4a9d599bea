#pragma once

#include <cstdint>
#include <map>

namespace tracelane {

// The memory that an allocator holds, as ranges that do not overlap.
class AddressRanges {
 public:
  struct Range {
    uint64_t end;
    uint64_t stream;
    // It is one with such a neighbour, so a block may lie across both.
    bool isExpandable;
  };

  // It replaces what it overlaps.
  void add(uint64_t start, Range range);
  // Ranges that reach beyond it are trimmed or split.
  void remove(uint64_t start, uint64_t end);

  // By their starts.
  [[nodiscard]] const std::map<uint64_t, Range>& ranges() const { return ranges_; }
  [[nodiscard]] uint64_t totalBytes() const { return totalBytes_; }

 private:
  std::map<uint64_t, Range> ranges_;
  uint64_t totalBytes_ = 0;
};

}  // namespace tracelane
