#include "core/import/json/lookahead.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/import/json/json_event.h"

namespace tracelane {
namespace {

constexpr size_t kLongestKeyBytes = 256;
constexpr size_t kFurthestPhaseBytes = size_t{64} << 10;
constexpr size_t kDeepestPhaseSearch = 16;
// After a bracket that is never closed, all the rest of a file looks like the start of one value.
constexpr size_t kLongestAwaitedBytes = size_t{1} << 20;
constexpr size_t kLongestCloserRun = 1024;

bool isOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

size_t Lookahead::skipSpace(size_t at) {
  while (isSpace((*this)[at])) ++at;
  return at;
}

size_t Lookahead::skipSpaceAndCommas(size_t at) {
  while (isSpace((*this)[at]) || (*this)[at] == ',') ++at;
  return at;
}

size_t Lookahead::strictLength(size_t at) {
  size_t readBytes = 0;
  const size_t length = strictJsonLength(text_.substr(at), &readBytes);
  // More input might complete it, even from within a word such as "false".
  if (length == 0 && readBytes < kLongestAwaitedBytes) isEnd(at + readBytes + 4);
  return length;
}

bool Lookahead::matches(size_t at, std::string_view word) {
  return std::all_of(word.begin(), word.end(), [&](char c) { return (*this)[at++] == c; });
}

Lookahead::Key Lookahead::key(size_t at) {
  const bool opened = (*this)[at] == '"';
  const size_t from = at + (opened ? 1 : 0);
  const size_t limit = from + kLongestKeyBytes;
  if (opened) {
    size_t end = from;
    while (end < limit && !isEnd(end) && !isOneOf(text_[end], "\"\n"))
      end += text_[end] == '\\' ? 2 : 1;
    if ((*this)[end] == '"' && (*this)[skipSpace(end + 1)] == ':') {
      return {text_.substr(from, end - from), skipSpace(end + 1) + 1, 2};
    }
  }
  size_t end = from;
  while (end < limit && !isEnd(end) && !isOneOf(text_[end], "\",:{}[]\n")) ++end;
  const std::string_view name = trimmed(text_.substr(from, end - from));
  const bool closed = !opened && (*this)[end] == '"';
  const size_t colon = closed ? skipSpace(end + 1) : end;
  if (name.empty() || (*this)[colon] != ':') return {};
  if (opened && !startsValue(skipSpace(colon + 1))) return {};
  return {name, colon + 1, opened || closed ? 1 : 0};
}

bool Lookahead::startsValue(size_t at) {
  return isOneOf((*this)[at], "\"{[-0123456789") || matches(at, "true") || matches(at, "false") ||
         matches(at, "null");
}

// Prose is full of "word:", so a key without quotes counts only if events have it.
bool Lookahead::startsMember(size_t at) {
  const Key found = key(at);
  return found && (found.quoteCount > 0 || memberOf(found.name) != Member::kArg);
}

// Quotes may be unbalanced in the neighbour too, so this counts braces alone.
bool Lookahead::startsEvent(size_t at) {
  if ((*this)[at] != '{' || !key(skipSpaceAndCommas(at + 1))) return false;
  size_t depth = 0;
  for (const size_t limit = at + kFurthestPhaseBytes; at < limit && !isEnd(at); ++at) {
    const char c = text_[at];
    if (c == '{' && ++depth > kDeepestPhaseSearch) return false;
    if (c == '}' && --depth == 0) return false;
    if (c == 't' && depth == 1 && matches(at, "traceEvents\"")) return false;
    if (c != 'p' || depth != 1 || (*this)[at + 1] != 'h' || !isOneOf(text_[at - 1], "\"{, \n"))
      continue;
    const size_t colon = skipSpace(at + ((*this)[at + 2] == '"' ? 3 : 2));
    if ((*this)[colon] == ':') return true;
  }
  return false;
}

bool Lookahead::isAnchor(size_t at) {
  if ((*this)[at] == '"') {
    if (!matches(at + 1, "traceEvents\"")) return false;
    const Key found = key(at);
    return found && (*this)[skipSpace(found.valueAt)] == '[';
  }
  if ((*this)[at] != '{') return false;
  size_t before = at;
  bool newline = false;
  while (before > 0 && isSpace(text_[before - 1])) newline = text_[--before] == '\n' || newline;
  const char previous = before > 0 ? text_[before - 1] : ',';
  return (isOneOf(previous, ",}") || (newline && !isOneOf(previous, ":["))) && startsEvent(at);
}

bool Lookahead::continuesAfterClosers(size_t at) {
  const size_t limit = at + kLongestCloserRun;
  while (at < limit && isOneOf((*this)[at], "}] \t\r\n")) ++at;
  const size_t next = skipSpaceAndCommas(at);
  if (isEnd(next) || text_[next] == '{' || startsMember(next)) return true;
  return next > at && (startsValue(next) || isOneOf(text_[next], "}]"));
}

bool Lookahead::continuesObject(size_t at) {
  const size_t next = skipSpaceAndCommas(at);
  if (isEnd(next)) return true;
  if (text_[next] == '}') return continuesAfterClosers(next);
  if (next == at) return false;
  if (!contains(text_.substr(at, next - at), ","))
    return key(next).quoteCount == 2 || isAnchor(next);
  if (startsMember(next) || isAnchor(next)) return true;
  // A file that is cut inside the next key.
  if (text_[next] != '"') return false;
  const size_t limit = next + kLongestKeyBytes;
  size_t end = next + 1;
  while (end < limit && !isEnd(end) && text_[end] != '"') ++end;
  return isEnd(skipSpace(end + 1));
}

bool Lookahead::continuesArray(size_t at) {
  const size_t next = skipSpace(at);
  if (isEnd(next) || text_[next] == ',') return true;
  return text_[next] == ']' && continuesAfterClosers(next);
}

}  // namespace tracelane
