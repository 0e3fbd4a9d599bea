#include "core/import/json/string_end.h"

#include <optional>

#include "core/base/text.h"
#include "core/import/json/json_event.h"

namespace tracelane {
namespace {

// How far a likelier end is sought, past one that lies inside brackets opened in the string.
constexpr size_t kEmbeddedSearchBytes = 4096;

bool continues(Lookahead& input, size_t at, bool inArray) {
  return inArray ? input.continuesArray(at) : input.continuesObject(at);
}

size_t trimBack(std::string_view text, size_t from, size_t end, std::string_view set) {
  while (end > from && set.find(text[end - 1]) != std::string_view::npos) --end;
  return end;
}

// As in `"name": "op, "pid": 1`, where the first quote opens the next key.
std::optional<StringEnd> unclosedBefore(Lookahead& input, size_t from, size_t quote) {
  const Lookahead::Key key = input.key(quote);
  const size_t comma = trimBack(input.text(), from, quote, " \t\r\n");
  if (key.quoteCount != 2 || memberOf(key.name) == Member::kArg) return {};
  if (comma == from || input[comma - 1] != ',') return {};
  return StringEnd{comma - 1, comma - 1, true};
}

// Any quote may be the last, even after a backslash, as a Windows folder ends with one.
StringEnd findDamagedEnd(Lookahead& input, size_t from, bool inArray) {
  std::optional<size_t> fallback;
  size_t embeddedDepth = 0;
  for (size_t at = from; !fallback || at < *fallback + kEmbeddedSearchBytes; ++at) {
    if (input.isEnd(at)) {
      if (fallback) break;
      return {at, at, false};
    }
    const char c = input[at];
    if (input.isAnchor(at)) {
      if (fallback) break;
      return {trimBack(input.text(), from, at, " \t\r\n,}]"), at, true};
    }
    if (c == '(' || c == '[' || c == '{') {
      if (embeddedDepth > 0 || input[at + 1] == '"') ++embeddedDepth;
    } else if (c == ')' || c == ']' || c == '}') {
      if (embeddedDepth > 0) --embeddedDepth;
    } else if (c == '"' && continues(input, at + 1, inArray)) {
      if (embeddedDepth == 0) return {at, at + 1, true};
      if (!fallback) fallback = at;
    } else if (c == '"' && fallback && memberOf(input.key(at).name) == Member::kTs) {
      break;
    }
  }
  return {*fallback, *fallback + 1, true};
}

}  // namespace

StringEnd findStringEnd(Lookahead& input, size_t from, bool inArray) {
  size_t quote = from;
  while (!input.isEnd(quote) && input[quote] != '"') quote += input[quote] == '\\' ? 2 : 1;
  if (!input.isEnd(quote)) {
    if (continues(input, quote + 1, inArray)) return {quote, quote + 1, false};
    // A Windows folder's last backslash hides the closing quote, so that is tried first.
    const bool hidesQuote = contains(input.text().substr(from, quote - from), "\\\"");
    if (!inArray && !hidesQuote) {
      if (const auto end = unclosedBefore(input, from, quote)) return *end;
    }
  }
  return findDamagedEnd(input, from, inArray);
}

}  // namespace tracelane
