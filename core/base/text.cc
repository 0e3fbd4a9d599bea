#include "core/base/text.h"

#include <algorithm>

namespace tracelane {
namespace {

uint32_t lowered(uint32_t codePoint) {
  const bool latin = codePoint >= 0xc0 && codePoint <= 0xde && codePoint != 0xd7;
  const bool greek = codePoint >= 0x391 && codePoint <= 0x3ab;
  const bool cyrillic = codePoint >= 0x410 && codePoint <= 0x42f;
  if (latin || greek || cyrillic) return codePoint + 0x20;
  return codePoint >= 0x400 && codePoint < 0x410 ? codePoint + 0x50 : codePoint;
}

std::string_view leadingDigits(std::string_view text) {
  return text.substr(0, text.find_first_not_of("0123456789"));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string onOneLine(std::string_view text) {
  std::string line;
  bool spaced = false;
  for (const char c : trimmed(text)) {
    if (!isSpace(c)) {
      if (spaced && line.back() != '[' && c != ']') line += ' ';
      line += c;
    }
    spaced = isSpace(c);
  }
  return line;
}

size_t utf8SequenceLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const size_t length = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (text.size() < length) return 0;
  uint32_t codePoint = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if ((byte & 0xc0) != 0x80) return 0;
    codePoint = codePoint << 6 | (byte & 0x3fU);
  }
  const bool overlong = (length == 3 && codePoint < 0x800) || (length == 4 && codePoint < 0x10000);
  const bool surrogate = codePoint >= 0xd800 && codePoint < 0xe000;
  return overlong || surrogate || codePoint > 0x10ffff ? 0 : length;
}

bool isValidUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = utf8SequenceLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string toValidUtf8(std::string_view text) {
  if (isValidUtf8(text)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const size_t length = utf8SequenceLength(text);
    out += length == 0 ? kReplacementCharacter : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out;
}

void appendUtf8(std::string& out, uint32_t codePoint) {
  if (codePoint < 0x80) {
    out += static_cast<char>(codePoint);
    return;
  }
  const int trailing = 1 + (codePoint >= 0x800 ? 1 : 0) + (codePoint >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xff80U >> trailing) | (codePoint >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    out += static_cast<char>(0x80 | ((codePoint >> (6 * i)) & 0x3f));
  }
}

std::string foldCase(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if (byte >= 0xc2 && utf8SequenceLength(text.substr(i)) == 2) {
      appendUtf8(out, lowered((byte & 0x1fU) << 6 | (static_cast<uint8_t>(text[++i]) & 0x3fU)));
    } else {
      out += static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte + 0x20 : byte);
    }
  }
  return out;
}

std::string excerpt(std::string_view text, size_t maxBytes) {
  if (text.size() <= maxBytes) return toValidUtf8(text);
  while (maxBytes > 0 && (text[maxBytes] & 0xc0) == 0x80) --maxBytes;
  return toValidUtf8(text.substr(0, maxBytes)) + "…";
}

bool naturalLess(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    size_t length = 1;
    if (isDigit(a[0]) && isDigit(b[0])) {
      length = leadingDigits(a).size();
      const size_t otherLength = leadingDigits(b).size();
      if (length != otherLength) return length < otherLength;
    }
    if (const int order = a.substr(0, length).compare(b.substr(0, length))) return order < 0;
    a.remove_prefix(length);
    b.remove_prefix(length);
  }
  return a.size() < b.size();
}

}  // namespace tracelane
