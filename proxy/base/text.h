#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracelane {

std::string lowercase(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
// Decimal digits alone, from `min` to `max`.
std::optional<int> parseInteger(std::string_view text, int min, int max);
// Foreign text made fit for a message: bounded, and free of control characters.
std::string printable(std::string_view text);
std::string inQuotes(std::string_view text);
std::string randomHex(size_t digits);

// Throws unless the name can be one component of a path, here or on a target.
void checkName(std::string_view name, const std::string& what);

}  // namespace tracelane
