#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tracelane {

// A range of NVTX or ROCTx has only its text, so frameworks pack more into it.
struct RangeName {
  // Without that, so that the calls of one op share it.
  std::string_view name;
  // Else it is an annotation.
  bool isOp = false;
  bool isBackward = false;
  std::optional<int64_t> sequence;
  // As PyTorch prints them.
  std::string_view shapes;
  // The framework's name for an XLA op.
  std::string_view scope;
  // For a range that marks a step, such as "iteration 12".
  std::optional<int64_t> step;
};

// `payload` is the number that the range carries, if any.
RangeName readRangeName(std::string_view text, std::optional<int64_t> payload = {});

}  // namespace tracelane
