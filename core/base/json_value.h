#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracelane {

class JsonWriter;

// Decodes what stands between a string's quotes. False where it holds an escape that JSON lacks.
bool decodeJsonEscapes(std::string_view raw, std::string& out);

// The length of the strict JSON value that `text` starts with, or 0. `readBytes` is how far it got.
size_t strictJsonLength(std::string_view text, size_t* readBytes = nullptr);

// A small JSON document: a call's parameters, a nested argument, or one damaged event.
struct JsonValue {
  enum class Kind { kNull, kBool, kNumber, kString, kArray, kObject };

  // Strict JSON only.
  static std::optional<JsonValue> parse(std::string_view json);

  // Null where the member is absent.
  const JsonValue& operator[](std::string_view name) const;
  [[nodiscard]] bool isNull() const { return kind == Kind::kNull; }
  [[nodiscard]] bool isTrue() const { return kind == Kind::kBool && text == "true"; }
  [[nodiscard]] std::optional<double> number() const;
  void write(JsonWriter& out) const;

  Kind kind = Kind::kNull;
  // The member's name, where this is part of an object.
  std::string key;
  // A string's content, or a number's or boolean's own spelling, so that no digit is lost.
  std::string text;
  // An array's elements or an object's members.
  std::vector<JsonValue> items;
};

}  // namespace tracelane
