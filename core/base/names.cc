#include "core/base/names.h"

#include <algorithm>

#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

bool isHexDigit(char c) { return isDigit(c) || (c >= 'a' && c <= 'f'); }

}  // namespace

bool isAnyOf(std::string_view text, TextList list) {
  return std::any_of(list.begin(), list.end(), [&](std::string_view item) { return text == item; });
}

bool startsWithAny(std::string_view text, TextList list) {
  return std::any_of(list.begin(), list.end(),
                     [&](std::string_view item) { return text.starts_with(item); });
}

bool endsWithAny(std::string_view text, TextList list) {
  return std::any_of(list.begin(), list.end(),
                     [&](std::string_view item) { return text.ends_with(item); });
}

bool containsAny(std::string_view text, TextList list) {
  return std::any_of(list.begin(), list.end(),
                     [&](std::string_view item) { return contains(text, item); });
}

std::string_view withoutNumber(std::string_view name, std::string_view separators) {
  size_t end = name.size();
  while (end > 0 && isDigit(name[end - 1])) --end;
  const bool numbered = end > 1 && end < name.size() && separators.find(name[end - 1]) != kNotFound;
  return numbered ? name.substr(0, end - 1) : name;
}

std::string_view takePart(std::string_view& text, std::string_view separator) {
  const size_t at = text.find(separator);
  const std::string_view part = text.substr(0, at);
  text.remove_prefix(at == kNotFound ? text.size() : at + separator.size());
  return part;
}

std::string_view lastPart(std::string_view text, std::string_view separator) {
  const size_t at = text.rfind(separator);
  return at == kNotFound ? text : text.substr(at + separator.size());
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

}  // namespace tracelane
