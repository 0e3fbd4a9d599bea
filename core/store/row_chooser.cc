#include "core/store/row_chooser.h"

#include <algorithm>
#include <bit>

namespace tracelane {
namespace {

constexpr uint32_t kLongestScan = 32;
constexpr Picos kUnused = INT64_MIN;

}  // namespace

RowChooser::RowChooser() : open_{{INT64_MAX, 0}, {}}, rowEnds_(2, kUnused) {}

uint32_t RowChooser::chooseAmongBusy(uint32_t firstRow, Picos start, Picos end) {
  hasOverlaps_ = true;
  if (freeTree_.empty()) {
    for (uint32_t row = firstRow; row < firstRow + kLongestScan; ++row) {
      if (rowEnds_[row] <= start) return row;
    }
    buildFreeTree();
  }
  const size_t width = freeTree_.size() / 2;
  size_t node = width + firstRow;
  // Step right, climbing wherever possible, to a subtree with a free row. Then descend into it.
  while (freeTree_[node] > start) node = (node + 1) >> std::countr_zero(node + 1);
  while (node < width) node = 2 * node + (freeTree_[2 * node] > start ? 1 : 0);
  const auto row = static_cast<uint32_t>(node - width);
  for (freeTree_[node] = end; (node /= 2) > 0;) {
    freeTree_[node] = std::min(freeTree_[2 * node], freeTree_[2 * node + 1]);
  }
  return row;
}

void RowChooser::addRow() {
  rowEnds_.push_back(kUnused);
  open_.emplace_back();
  if (!freeTree_.empty() && rowEnds_.size() > freeTree_.size() / 2) buildFreeTree();
}

void RowChooser::buildFreeTree() {
  const size_t width = std::bit_ceil(rowEnds_.size());
  freeTree_.assign(2 * width, kUnused);
  std::copy(rowEnds_.begin(), rowEnds_.end(), &freeTree_[width]);
  for (size_t node = width - 1; node > 0; --node) {
    freeTree_[node] = std::min(freeTree_[2 * node], freeTree_[2 * node + 1]);
  }
}

}  // namespace tracelane
