#pragma once

#include <algorithm>
#include <vector>

#include "core/base/page.h"

namespace tracelane {

// Pages past the budget go here while it lives, so make it before them.
class SpillInMemory final : public SpillFile {
 public:
  explicit SpillInMemory(uint64_t budgetBytes) { setPageBudget(this, budgetBytes); }
  SpillInMemory(const SpillInMemory&) = delete;
  SpillInMemory& operator=(const SpillInMemory&) = delete;
  ~SpillInMemory() override { setPageBudget(nullptr, 0); }

  void read(uint64_t offset, std::span<uint8_t> into) override {
    std::copy_n(&bytes_.at(offset), into.size(), into.data());
  }
  bool write(uint64_t offset, std::span<const uint8_t> bytes) override {
    if (isFull) return false;
    bytes_.resize(std::max<size_t>(bytes_.size(), offset + bytes.size()));
    std::copy(bytes.begin(), bytes.end(), &bytes_[offset]);
    return true;
  }

  bool isFull = false;

 private:
  std::vector<uint8_t> bytes_;
};

}  // namespace tracelane
