#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tracelane {

constexpr std::string_view kReplacementCharacter = "\xef\xbf\xbd";

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool isDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
inline bool isSpace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

std::string_view trimmed(std::string_view text);

// With each run of white space as one space, and none just inside a bracket.
std::string onOneLine(std::string_view text);

// The length of the well-formed UTF-8 sequence that `text` starts with, or 0.
size_t utf8SequenceLength(std::string_view text);
bool isValidUtf8(std::string_view text);
// Replaces each byte that is not part of a well-formed sequence with U+FFFD.
std::string toValidUtf8(std::string_view text);
void appendUtf8(std::string& out, uint32_t codePoint);

// Lowers ASCII, Latin-1, Greek and Cyrillic capitals.
std::string foldCase(std::string_view text);

// At most `maxBytes` of valid UTF-8, with an ellipsis where something was left out.
std::string excerpt(std::string_view text, size_t maxBytes = 120);

// Orders "host2" before "host10".
bool naturalLess(std::string_view a, std::string_view b);

}  // namespace tracelane
