#pragma once

#include <string_view>

namespace tracelane {

constexpr std::string_view kDatasetOpType = "Dataset";

// A framework op, as in "scope/scope/name:Type".
struct OpName {
  enum class Kind { kNone, kTensorFlow, kJax, kDataset, kCopy };

  Kind kind = Kind::kNone;
  std::string_view name;
  std::string_view type;
};
OpName parseOpName(std::string_view text);

}  // namespace tracelane
