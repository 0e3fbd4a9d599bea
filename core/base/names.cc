#include "core/base/names.h"

#include <algorithm>

#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isHexDigit(char c) { return isDigit(c) || (c >= 'a' && c <= 'f'); }
bool isWordChar(char c) { return isUpper(c) || isLower(c) || isDigit(c) || c == '_'; }

template <class Test>
bool anyAlternative(std::string_view list, Test test) {
  for (size_t from = 0, to = 0; from < list.size(); from = ++to) {
    while (to < list.size() && list[to] != '|') ++to;
    if (test(std::string_view(list.data() + from, to - from))) return true;
  }
  return false;
}

// Drops a final number together with the separator before it.
std::string_view withoutNumber(std::string_view name, std::string_view separators) {
  size_t end = name.size();
  while (end > 0 && isDigit(name[end - 1])) --end;
  const bool numbered = end > 1 && end < name.size() && separators.find(name[end - 1]) != kNowhere;
  return numbered ? name.substr(0, end - 1) : name;
}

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
  if (!startsWithAny(text, "Memcpy|MEMCPY|memcpy")) return {};
  const std::string start = foldCase(text.substr(0, 10));
  for (const std::string_view type : {"MemcpyHToD", "MemcpyDToH", "MemcpyDToD", "MemcpyHToH"}) {
    if (start == foldCase(type)) return {OpName::Kind::kCopy, text, type};
  }
  return {};
}

}  // namespace

bool isAnyOf(std::string_view text, std::string_view list) {
  return anyAlternative(list, [&](std::string_view item) { return text == item; });
}

bool startsWithAny(std::string_view text, std::string_view list) {
  return anyAlternative(list, [&](std::string_view item) { return text.starts_with(item); });
}

bool endsWithAny(std::string_view text, std::string_view list) {
  return anyAlternative(list, [&](std::string_view item) { return text.ends_with(item); });
}

bool containsAny(std::string_view text, std::string_view list) {
  return anyAlternative(list, [&](std::string_view item) { return contains(text, item); });
}

std::string_view takePart(std::string_view& text, std::string_view separator) {
  const size_t at = text.find(separator);
  const std::string_view part = text.substr(0, at);
  text.remove_prefix(at == kNowhere ? text.size() : at + separator.size());
  return part;
}

std::string_view lastPart(std::string_view text, std::string_view separator) {
  const size_t at = text.rfind(separator);
  return at == kNowhere ? text : text.substr(at + separator.size());
}

std::string spacedWords(std::string_view name) {
  std::string words = " ";
  char previous = ' ';
  for (const char c : name) {
    const bool letter = isUpper(c) || isLower(c);
    if (words.back() != ' ' && (!letter || (isUpper(c) && isLower(previous)))) words += ' ';
    if (letter) words += static_cast<char>(c | 0x20);
    previous = c;
  }
  if (words.back() != ' ') words += ' ';
  return words;
}

std::string nameStem(std::string_view name) {
  std::string stem;
  while (!name.empty()) {
    stem += takePart(name, " at 0x");
    while (!name.empty() && isHexDigit(name[0])) name.remove_prefix(1);
  }
  for (size_t size = 0; size != stem.size();) {
    size = stem.size();
    std::string_view rest = stem;
    if (rest.ends_with(".clone")) rest.remove_suffix(6);
    if (rest.ends_with(')')) {
      const std::string_view open = withoutNumber(rest.substr(0, rest.size() - 1), "(");
      if (open.size() + 1 < rest.size()) rest = open;
    }
    stem.resize(withoutNumber(rest, "._#- ").size());
  }
  return stem;
}

OpName parseOpName(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == kNowhere) return parseCopy(text);
  const std::string_view name = text.substr(0, colon);
  const std::string_view given = text.substr(colon + 1);
  if (name == "Iterator") return {OpName::Kind::kDataset, text, "Dataset"};
  if (isTensorFlowType(given) && isTensorFlowName(name)) {
    return {OpName::Kind::kTensorFlow, name, given};
  }
  const std::string_view type = given.empty() ? withoutNumber(lastPart(name, "/"), "_") : given;
  const std::string_view bare = type.ends_with(']') ? type.substr(0, type.find('[')) : type;
  if (isJaxType(bare)) return {OpName::Kind::kJax, name, bare};
  return given.empty() && !name.empty() ? OpName{OpName::Kind::kTensorFlow, name, type} : OpName{};
}

}  // namespace tracelane
