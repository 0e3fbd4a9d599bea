#include "core/import/json/json_time.h"

#include <algorithm>
#include <string>

#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr JsonTime kInvalid{0, 0, JsonTime::State::kInvalid};
// Leaves room for the difference of two times.
constexpr int64_t kMostMicros = 4'000'000'000'000'000'000;

bool takeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

}  // namespace

JsonTime parseJsonTime(std::string_view text) {
  text = trimmed(text);
  const bool negative = takeSign(text);
  int64_t exponent = 0;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    const bool negativePower = takeSign(power);
    const auto magnitude = parseUnsigned(power);
    if (!magnitude || *magnitude > 400) return kInvalid;
    exponent = static_cast<int64_t>(*magnitude) * (negativePower ? -1 : 1);
    text = text.substr(0, mark);
  }
  const size_t point = std::min(text.find('.'), text.size());
  std::string digits(text);
  digits.erase(point, 1);
  if (digits.empty() || !std::all_of(digits.begin(), digits.end(), isDigit)) return kInvalid;

  const int64_t wholeDigits = static_cast<int64_t>(point) + exponent;
  const auto digit = [&](int64_t i) {
    return i >= 0 && i < std::ssize(digits) ? digits[static_cast<size_t>(i)] - '0' : 0;
  };
  JsonTime time{0, 0, JsonTime::State::kValid};
  for (int64_t i = 0; i < wholeDigits; ++i) {
    if (time.micros >= kMostMicros / 10) return kInvalid;
    time.micros = time.micros * 10 + digit(i);
  }
  for (int64_t i = 0; i < 6; ++i) time.picos = time.picos * 10 + digit(wholeDigits + i);
  if (digit(wholeDigits + 6) >= 5 && ++time.picos == 1'000'000) {
    time.picos = 0;
    ++time.micros;
  }
  return negative ? JsonTime{-time.micros, -time.picos, time.state} : time;
}

}  // namespace tracelane
