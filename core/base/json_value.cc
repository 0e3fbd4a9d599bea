#include "core/base/json_value.h"

#include <charconv>

#include "core/base/json_writer.h"
#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

// The code unit of the "\uXXXX" that `text` starts with.
std::optional<uint32_t> codeUnit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return {};
  uint32_t unit = 0;
  if (std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr != text.data() + 6) return {};
  return unit;
}

class StrictParser {
 public:
  StrictParser(std::string_view json, bool keepItems) : rest_(json), keepItems_(keepItems) {}

  // Returns the length of the leading value, or 0.
  size_t read(JsonValue& out) {
    const size_t size = rest_.size();
    return value(out, 0) ? size - rest_.size() : 0;
  }

  [[nodiscard]] size_t unreadBytes() const { return rest_.size(); }

 private:
  void skipSpace() {
    while (!rest_.empty() && isSpace(rest_[0])) rest_.remove_prefix(1);
  }

  bool take(std::string_view token) {
    skipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool string(std::string& out) {
    size_t length = 0;
    for (; length < rest_.size() && rest_[length] != '"'; ++length) {
      if (static_cast<uint8_t>(rest_[length]) < 0x20) return false;
      if (rest_[length] == '\\') ++length;
    }
    if (length >= rest_.size()) {
      rest_ = {};
      return false;
    }
    const std::string_view raw = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return isValidUtf8(raw) && decodeJsonEscapes(raw, out);
  }

  bool items(JsonValue& out, JsonValue::Kind kind, size_t depth) {
    const bool object = kind == JsonValue::Kind::kObject;
    const std::string_view closer = object ? "}" : "]";
    out.kind = kind;
    if (depth >= kMaxJsonDepth) return false;
    if (take(closer)) return true;
    JsonValue discarded;
    do {
      JsonValue& item = keepItems_ ? out.items.emplace_back() : discarded;
      if (object && !(take("\"") && string(item.key) && take(":"))) return false;
      if (!value(item, depth + 1)) return false;
    } while (take(","));
    return take(closer);
  }

  bool value(JsonValue& out, size_t depth) {
    if (take("{")) return items(out, JsonValue::Kind::kObject, depth);
    if (take("[")) return items(out, JsonValue::Kind::kArray, depth);
    if (take("\"")) {
      out.kind = JsonValue::Kind::kString;
      return string(out.text);
    }
    if (take("null")) return true;
    for (const std::string_view word : {"true", "false"}) {
      if (!take(word)) continue;
      out.kind = JsonValue::Kind::kBool;
      out.text = word;
      return true;
    }
    out.kind = JsonValue::Kind::kNumber;
    out.text = rest_.substr(0, jsonNumberLength(rest_));
    rest_.remove_prefix(out.text.size());
    return !out.text.empty();
  }

  std::string_view rest_;
  bool keepItems_;
};

}  // namespace

bool decodeJsonEscapes(std::string_view raw, std::string& out) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  out.clear();
  for (size_t plain = 0; (plain = raw.find('\\')) != std::string_view::npos;) {
    out += raw.substr(0, plain);
    raw.remove_prefix(plain);
    if (const auto unit = codeUnit(raw)) {
      raw.remove_prefix(6);
      const uint32_t low = codeUnit(raw).value_or(0);
      if ((*unit & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00) {
        appendUtf8(out, 0x10000 + ((*unit & 0x3ff) << 10 | (low & 0x3ff)));
        raw.remove_prefix(6);
      } else {
        appendUtf8(out, (*unit & 0xf800) == 0xd800 ? 0xfffd : *unit);
      }
      continue;
    }
    const size_t letter = raw.size() < 2 ? std::string_view::npos : kLetters.find(raw[1]);
    if (letter == std::string_view::npos) return false;
    out += kMeanings[letter];
    raw.remove_prefix(2);
  }
  out += raw;
  return true;
}

size_t strictJsonLength(std::string_view text, size_t* readBytes) {
  JsonValue discarded;
  StrictParser parser(text, false);
  const size_t length = parser.read(discarded);
  if (readBytes != nullptr) *readBytes = text.size() - parser.unreadBytes();
  return length;
}

std::optional<JsonValue> JsonValue::parse(std::string_view json) {
  JsonValue value;
  const size_t length = StrictParser(json, true).read(value);
  if (length == 0 || !trimmed(json.substr(length)).empty()) return {};
  return value;
}

const JsonValue& JsonValue::operator[](std::string_view name) const {
  static const JsonValue kAbsent;
  for (const JsonValue& item : items) {
    if (item.key == name) return item;
  }
  return kAbsent;
}

std::optional<double> JsonValue::number() const {
  return kind == Kind::kNumber ? parseDouble(text) : std::nullopt;
}

void JsonValue::write(JsonWriter& out) const {
  switch (kind) {
    case Kind::kNull:
      out.null();
      break;
    case Kind::kBool:
    case Kind::kNumber:
      out.raw(text);
      break;
    case Kind::kString:
      out.value(text);
      break;
    case Kind::kArray:
      out.beginArray();
      for (const JsonValue& item : items) item.write(out);
      out.endArray();
      break;
    case Kind::kObject:
      out.beginObject();
      for (const JsonValue& item : items) item.write(out.key(item.key));
      out.endObject();
      break;
  }
}

}  // namespace tracelane
