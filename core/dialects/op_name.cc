#include "core/dialects/op_name.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

bool isWordChar(char c) { return isUpper(c) || isLower(c) || isDigit(c) || c == '_'; }

bool isTensorFlowName(std::string_view name) {
  const auto fits = [](char c) {
    return isWordChar(c) || c == '.' || c == '/' || c == '>' || c == '-';
  };
  return !name.empty() && (name[0] == '.' || (isWordChar(name[0]) && name[0] != '_')) &&
         std::all_of(name.begin(), name.end(), fits);
}

bool isTensorFlowType(std::string_view type) {
  return !type.empty() && (isUpper(type[0]) || type[0] == '_') &&
         std::all_of(type.begin(), type.end(), isWordChar);
}

bool isJaxType(std::string_view type) {
  return !type.empty() && !isDigit(type[0]) &&
         std::all_of(type.begin(), type.end(), [](char c) { return isWordChar(c) && !isUpper(c); });
}

OpName parseCopy(std::string_view text) {
  if (!startsWithAny(text, {"Memcpy", "MEMCPY", "memcpy"})) return {};
  const std::string start = foldCase(text.substr(0, 10));
  for (const std::string_view type : {"MemcpyHToD", "MemcpyDToH", "MemcpyDToD", "MemcpyHToH"}) {
    if (start == foldCase(type)) return {OpName::Kind::kCopy, text, type};
  }
  return {};
}

}  // namespace

OpName parseOpName(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return parseCopy(text);
  const std::string_view name = text.substr(0, colon);
  const std::string_view given = text.substr(colon + 1);
  if (name == "Iterator") return {OpName::Kind::kDataset, text, kDatasetOpType};
  if (isTensorFlowType(given) && isTensorFlowName(name)) {
    return {OpName::Kind::kTensorFlow, name, given};
  }
  const std::string_view type = given.empty() ? withoutNumber(lastPart(name, "/"), "_") : given;
  const std::string_view bare = type.ends_with(']') ? type.substr(0, type.find('[')) : type;
  if (isJaxType(bare)) return {OpName::Kind::kJax, name, bare};
  return given.empty() && !name.empty() ? OpName{OpName::Kind::kTensorFlow, name, type} : OpName{};
}

}  // namespace tracelane
