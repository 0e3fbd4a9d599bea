#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.h"

namespace tracelane {

// A figure that the profile does not give. Sums and rates of it stay unknown, and print as null.
constexpr double kUnknown = NAN;

// Twelve significant digits are more than any measurement has, and much quicker to print.
double tidy(double value);

void appendUnsigned(std::string& out, uint64_t value);
void appendInteger(std::string& out, int64_t value);
// Exactly `value / 10^decimals`, without trailing zeros.
void appendScaled(std::string& out, int64_t value, int decimals);
// Text that reads back as the same double: "inf", "-inf" or "nan" where it is not finite.
void appendDouble(std::string& out, double value);
// Rounded to a fixed number of decimals, for sentences.
std::string formatFixed(double value, int decimals);

// The length of the JSON number that `text` starts with, or 0.
size_t jsonNumberLength(std::string_view text);
// These take the whole text or nothing.
std::optional<double> parseDouble(std::string_view text);
std::optional<int64_t> parseInteger(std::string_view text);
std::optional<uint64_t> parseUnsigned(std::string_view text);

}  // namespace tracelane
