#include "core/base/json_writer.h"

#include <cmath>
#include <utility>

#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

void appendEscape(std::string& out, uint8_t byte) {
  constexpr std::string_view kHex = "0123456789abcdef";
  if (byte == '"' || byte == '\\' || byte == '\n') {
    out += '\\';
    out += byte == '\n' ? 'n' : static_cast<char>(byte);
  } else {
    out += "\\u00";
    out += kHex[byte >> 4];
    out += kHex[byte & 15];
  }
}

}  // namespace

void appendJsonString(std::string& out, std::string_view text) {
  out += '"';
  size_t plainFrom = 0;
  for (size_t i = 0; i < text.size();) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if (byte >= 0x20 && byte < 0x7f && byte != '"' && byte != '\\') {
      ++i;
      continue;
    }
    out += text.substr(plainFrom, i - plainFrom);
    const size_t length = utf8SequenceLength(text.substr(i));
    // JSON allows DEL and the C1 controls raw, but a terminal would act on them.
    const bool control = byte == 0xc2 && length == 2 && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    if (length == 1 || control) {
      appendEscape(out, static_cast<uint8_t>(text[i + length - 1]));
    } else {
      out += length == 0 ? kReplacementCharacter : text.substr(i, length);
    }
    i += length == 0 ? 1 : length;
    plainFrom = i;
  }
  out += text.substr(plainFrom);
  out += '"';
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  afterValue_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  separate();
  appendJsonString(text_, text);
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return null();
  separate();
  appendDouble(text_, number);
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  text_ += json;
  return *this;
}

std::string JsonWriter::take() { return std::exchange(text_, {}); }

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  text_ += bracket;
  afterValue_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  afterValue_ = true;
  return *this;
}

JsonWriter& JsonWriter::scaled(int64_t number, int decimals) {
  separate();
  appendScaled(text_, number, decimals);
  return *this;
}

JsonWriter& JsonWriter::unsignedValue(uint64_t number) {
  separate();
  appendUnsigned(text_, number);
  return *this;
}

void JsonWriter::separate() {
  if (afterValue_) text_ += ',';
  if (std::exchange(lineBreak_, false)) text_ += '\n';
  afterValue_ = true;
}

}  // namespace tracelane
