#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.h"

namespace tracelane {

// Appends a quoted string. Invalid UTF-8 becomes U+FFFD, and control characters are escaped.
void appendJsonString(std::string& out, std::string_view text);

// Builds JSON text, placing the commas itself.
class JsonWriter {
 public:
  JsonWriter& beginObject() { return open('{'); }
  JsonWriter& endObject() { return close('}'); }
  JsonWriter& beginArray() { return open('['); }
  JsonWriter& endArray() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(const std::string& text) { return value(std::string_view(text)); }
  JsonWriter& value(bool flag) { return raw(flag ? "true" : "false"); }
  // Null where it is not finite.
  JsonWriter& value(double number);
  JsonWriter& value(std::signed_integral auto number) { return scaled(number, 0); }
  JsonWriter& value(std::unsigned_integral auto number) { return unsignedValue(number); }
  template <class T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : null();
  }
  JsonWriter& null() { return raw("null"); }
  // Exact decimals, with no trip through a double.
  JsonWriter& millis(Picos time) { return scaled(time, 9); }
  JsonWriter& micros(Picos time) { return scaled(time, 6); }
  // A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  [[nodiscard]] size_t sizeBytes() const { return text_.size(); }
  // Hands over the text so far. Writing may go on, so a document can leave in pieces.
  std::string take();
  // Starts a new line before the next value.
  void breakLine() { lineBreak_ = true; }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  JsonWriter& scaled(int64_t number, int decimals);
  JsonWriter& unsignedValue(uint64_t number);
  void separate();

  std::string text_;
  bool afterValue_ = false;
  bool lineBreak_ = false;
};

}  // namespace tracelane
