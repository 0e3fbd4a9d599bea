#include "proxy/base/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <random>

#include "proxy/base/failure.h"

namespace tracelane {
namespace {

constexpr size_t kMaxPrintedBytes = 500;
constexpr size_t kMaxNameBytes = 200;

bool isControl(char c) { return std::iscntrl(static_cast<unsigned char>(c)) != 0; }

}  // namespace

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::optional<int> parseInteger(std::string_view text, int min, int max) {
  int value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || value < min || value > max) return std::nullopt;
  return value;
}

std::string printable(std::string_view text) {
  std::string result(text.substr(0, kMaxPrintedBytes));
  std::replace_if(result.begin(), result.end(), isControl, ' ');
  return text.size() > kMaxPrintedBytes ? result + "..." : result;
}

std::string inQuotes(std::string_view text) { return '"' + printable(text) + '"'; }

std::string randomHex(size_t digits) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::random_device source("/dev/urandom");
  std::string result(digits, '0');
  for (char& c : result) c = kDigits[source() % kDigits.size()];
  return result;
}

void checkName(std::string_view name, const std::string& what) {
  if (name.empty() || name == "." || name.size() > kMaxNameBytes ||
      name.find("..") != std::string_view::npos ||
      name.find_first_of("/\\") != std::string_view::npos ||
      std::any_of(name.begin(), name.end(), isControl)) {
    throw Failure("bad-name", "Refused the " + what + " " + inQuotes(name) + ".",
                  "A name has 1 to 200 bytes, and no slash, \"..\" or control character.");
  }
}

}  // namespace tracelane
