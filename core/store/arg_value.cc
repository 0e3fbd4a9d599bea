#include "core/store/arg_value.h"

#include <cmath>

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "core/base/numbers.h"

namespace tracelane {

std::optional<int64_t> ArgValue::integer() const {
  if (kind() == ArgKind::kInt || kind() == ArgKind::kUint) return static_cast<int64_t>(arg_.bits);
  if (const auto whole = parseInteger(text())) return whole;
  if (const auto large = parseUnsigned(text())) return static_cast<int64_t>(*large);
  const auto real = number();
  if (!real || !(std::fabs(*real) < 9e18)) return {};
  return static_cast<int64_t>(*real);
}

std::optional<double> ArgValue::number() const {
  switch (kind()) {
    case ArgKind::kInt:
      return static_cast<double>(static_cast<int64_t>(arg_.bits));
    case ArgKind::kUint:
      return static_cast<double>(arg_.bits);
    case ArgKind::kDouble:
      return load<double>(&arg_.bits);
    default:
      if (text() == "true" || text() == "false") return text() == "true" ? 1 : 0;
      return parseDouble(text());
  }
}

StringId ArgValue::textId() const {
  const bool numeric =
      kind() == ArgKind::kInt || kind() == ArgKind::kUint || kind() == ArgKind::kDouble;
  return numeric ? kEmptyString : static_cast<StringId>(arg_.bits);
}

std::string_view ArgValue::text() const {
  return strings_ == nullptr ? std::string_view() : (*strings_)[textId()];
}

std::string ArgValue::toString() const {
  std::string out(text());
  if (kind() == ArgKind::kInt) appendInteger(out, static_cast<int64_t>(arg_.bits));
  if (kind() == ArgKind::kUint) appendUnsigned(out, arg_.bits);
  if (kind() == ArgKind::kDouble) appendDouble(out, load<double>(&arg_.bits));
  return out;
}

void ArgValue::writeJson(JsonWriter& out, Numbers numbers) const {
  // An XSpace may mark any text as JSON.
  const bool isBrokenJson =
      kind() == ArgKind::kJson && (text().empty() || strictJsonLength(text()) != text().size());
  if (kind() == ArgKind::kText || isBrokenJson) {
    out.value(text());
  } else if (kind() == ArgKind::kBytes) {
    out.value("<" + std::to_string(text().size()) + " bytes>");
  } else {
    constexpr double kFirstUnsafeInteger = 9007199254740992.0;
    const double magnitude = std::fabs(number().value_or(0));
    const bool asText = kind() == ArgKind::kDouble ? !std::isfinite(magnitude)
                                                   : numbers == Numbers::kSafeForJavaScript &&
                                                         magnitude >= kFirstUnsafeInteger;
    if (asText) {
      out.value(toString());
    } else {
      out.raw(toString());
    }
  }
}

}  // namespace tracelane
