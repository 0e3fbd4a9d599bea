#include "core/hlo/hlo_literal.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/numbers.h"
#include "core/hlo/hlo_shape.h"

namespace tracelane {
namespace {

constexpr double kMostElementsShown = 10;
constexpr size_t kMostLiteralBytes = 1024;

std::string withDigits(double value, int digits) {
  std::array<char, 32> text{};
  static_cast<void>(
      std::snprintf(text.data(), text.size(), "%.*g", digits, value));  // NOLINT(*-vararg)
  return text.data();
}

// Six digits where they read back as the same number, and else all that its type needs.
template <class Float>
std::string floatText(Float value) {
  const std::string brief = withDigits(value, sizeof(Float) == 4 ? 6 : 15);
  const bool isExact =
      !std::isfinite(value) || static_cast<Float>(parseDouble(brief).value_or(0)) == value;
  return isExact ? brief : withDigits(value, sizeof(Float) == 4 ? 9 : 17);
}

double fromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -size : size;
}

std::vector<std::string> elementsOf(const proto::hlo::Literal& literal) {
  std::vector<std::string> texts;
  const auto addIntegers = [&](const auto& list) {
    for (const auto each : list) texts.push_back(std::to_string(each));
  };
  for (const bool each : literal.preds()) texts.emplace_back(each ? "true" : "false");
  for (const char each : literal.u8s()) texts.push_back(std::to_string(static_cast<uint8_t>(each)));
  for (const char each : literal.s8s()) texts.push_back(std::to_string(static_cast<int8_t>(each)));
  addIntegers(literal.s32s());
  addIntegers(literal.s64s());
  addIntegers(literal.u32s());
  addIntegers(literal.u64s());
  for (size_t at = 0; at + 1 < literal.u16s().size(); at += 2)
    texts.push_back(std::to_string(load<uint16_t>(&literal.u16s()[at])));
  for (size_t at = 0; at + 1 < literal.s16s().size(); at += 2)
    texts.push_back(std::to_string(load<int16_t>(&literal.s16s()[at])));
  for (const float each : literal.f32s()) texts.push_back(floatText(each));
  for (const double each : literal.f64s()) texts.push_back(floatText(each));
  for (size_t at = 0; at + 1 < literal.f16s().size(); at += 2)
    texts.push_back(withDigits(fromHalf(load<uint16_t>(&literal.f16s()[at])), 5));
  for (size_t at = 0; at + 1 < literal.bf16s().size(); at += 2)
    texts.push_back(
        withDigits(std::bit_cast<float>(uint32_t{load<uint16_t>(&literal.bf16s()[at])} << 16), 4));
  return texts;
}

}  // namespace

std::string literalText(const proto::hlo::Instruction& constant) {
  const HloShape& shape = constant.shape();
  proto::hlo::Literal literal;
  const bool isShort = shape.dimensions_size() <= 1 && elementCount(shape) <= kMostElementsShown &&
                       constant.literal().size() <= kMostLiteralBytes;
  if (!isShort || !literal.ParseFromString(constant.literal())) return "{...}";
  const std::vector<std::string> elements = elementsOf(literal);
  if (static_cast<double>(elements.size()) != elementCount(shape)) return "{...}";
  if (shape.dimensions().empty()) return elements[0];
  std::string text = "{";
  for (const std::string& each : elements) text.append(text.size() > 1 ? ", " : "").append(each);
  return text + '}';
}

}  // namespace tracelane
