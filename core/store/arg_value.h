#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/store/event_types.h"

namespace tracelane {

class JsonWriter;

// One argument's value, or none. Profilers are loose about types, so the readers convert.
class ArgValue {
 public:
  ArgValue() = default;
  ArgValue(const RawArg& arg, const StringPool& strings) : arg_(arg), strings_(&strings) {}

  explicit operator bool() const { return strings_ != nullptr; }
  [[nodiscard]] ArgKind kind() const { return arg_.tag.kind; }
  // Equal for equal values of one kind, so it serves as a key.
  [[nodiscard]] uint64_t bits() const { return arg_.bits; }

  // From any number, boolean or numeric text. Unsigned values above 2^63 wrap.
  [[nodiscard]] std::optional<int64_t> integer() const;
  [[nodiscard]] std::optional<double> number() const;
  // The content of kText, kJson and kBytes. Empty for numbers and for no value.
  [[nodiscard]] StringId textId() const;
  [[nodiscard]] std::string_view text() const;
  // Numbers too, spelt out.
  [[nodiscard]] std::string toString() const;

  enum class Numbers { kExact, kSafeForJavaScript };
  // Bytes are described rather than written.
  void writeJson(JsonWriter& out, Numbers numbers) const;

 private:
  RawArg arg_{{kEmptyString, ArgKind::kText}, kEmptyString};
  const StringPool* strings_ = nullptr;
};

}  // namespace tracelane
