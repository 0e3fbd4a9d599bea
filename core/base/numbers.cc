#include "core/base/numbers.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "core/base/text.h"

namespace tracelane {
namespace {

// An integer of this many digits, and each power of ten up to it, is exact in a double.
constexpr int kExactDigits = 15;

template <class T>
std::optional<T> parseWhole(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return value;
}

// strtod and printf are slow in Wasm, where they work in software long doubles.
std::optional<double> parseShortDecimal(std::string_view text) {
  const bool negative = text[0] == '-';
  double digits = 0;
  double scale = 0;
  for (const char c : text.substr(negative ? 1 : 0)) {
    if (c == '.') {
      scale = 1;
    } else if (isDigit(c)) {
      digits = digits * 10 + (c - '0');
      scale *= 10;
    } else {
      return {};
    }
  }
  if (digits >= 1e15 || scale > 1e22) return {};
  return (negative ? -digits : digits) / (scale == 0 ? 1 : scale);
}

}  // namespace

double tidy(double value) {
  const double magnitude = std::fabs(value);
  if (!(magnitude < 1e12)) return std::nearbyint(value);
  double scale = 1;
  while (scale < 1e15 && magnitude * scale < 1e11) scale *= 10;
  return std::nearbyint(value * scale) / scale;
}

void appendUnsigned(std::string& out, uint64_t value) {
  std::array<char, 20> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  out.append(digits.data(), static_cast<size_t>(end - digits.data()));
}

void appendInteger(std::string& out, int64_t value) { appendScaled(out, value, 0); }

void appendScaled(std::string& out, int64_t value, int decimals) {
  auto magnitude = static_cast<uint64_t>(value);
  if (value < 0) {
    out += '-';
    magnitude = 0 - magnitude;
  }
  for (; decimals > 0 && magnitude % 10 == 0; --decimals) magnitude /= 10;
  const size_t first = out.size();
  appendUnsigned(out, magnitude);
  if (decimals == 0) return;
  const auto places = static_cast<size_t>(decimals);
  if (const size_t length = out.size() - first; length <= places) {
    out.insert(first, places + 1 - length, '0');
  }
  out.insert(out.size() - places, 1, '.');
}

void appendDouble(std::string& out, double value) {
  if (std::isnan(value)) {
    out += "nan";
    return;
  }
  double scale = 1;
  for (int decimals = 0; decimals <= kExactDigits; ++decimals, scale *= 10) {
    const double scaled = std::nearbyint(value * scale);
    if (std::fabs(scaled) > 9e15) break;
    if (scaled / scale == value) {
      appendScaled(out, static_cast<int64_t>(scaled), decimals);
      return;
    }
  }
  std::array<char, 32> text{};
  const int length = std::snprintf(text.data(), text.size(), "%.17g", value);
  out.append(text.data(), static_cast<size_t>(length));
}

std::string formatFixed(double value, int decimals) {
  std::array<char, 400> text{};
  return std::snprintf(text.data(), text.size(), "%.*f", decimals, value) < 0 ? "" : text.data();
}

size_t jsonNumberLength(std::string_view text) {
  const auto at = [&](size_t i) { return i < text.size() ? text[i] : '\0'; };
  const auto afterDigits = [&](size_t i) {
    while (isDigit(at(i))) ++i;
    return i;
  };
  size_t length = at(0) == '-' ? 1 : 0;
  if (!isDigit(at(length))) return 0;
  length = at(length) == '0' ? length + 1 : afterDigits(length);
  if (at(length) == '.' && isDigit(at(length + 1))) length = afterDigits(length + 1);
  if (at(length) == 'e' || at(length) == 'E') {
    const size_t digits = length + (at(length + 1) == '+' || at(length + 1) == '-' ? 2 : 1);
    if (isDigit(at(digits))) length = afterDigits(digits);
  }
  return length;
}

std::optional<double> parseDouble(std::string_view text) {
  if (text.empty() || jsonNumberLength(text) != text.size()) return {};
  if (const auto value = parseShortDecimal(text)) return value;
  return std::strtod(std::string(text).c_str(), nullptr);
}

std::optional<int64_t> parseInteger(std::string_view text) { return parseWhole<int64_t>(text); }
std::optional<uint64_t> parseUnsigned(std::string_view text) { return parseWhole<uint64_t>(text); }

}  // namespace tracelane
