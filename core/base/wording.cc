#include "core/base/wording.h"

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

std::string scaledText(double value, double step, TextList units) {
  const std::string_view* unit = units.begin();
  for (; std::fabs(value) >= step && unit + 1 != units.end(); ++unit) value /= step;
  const double size = std::fabs(value);
  const int decimals = size >= 100 || size == std::floor(size) ? 0 : size >= 10 ? 1 : 2;
  return formatFixed(value, decimals).append(" ").append(*unit);
}

}  // namespace

std::string sentence(std::string_view pattern, std::initializer_list<std::string_view> words) {
  std::string text;
  for (const std::string_view word : words) text.append(takePart(pattern, "{}")).append(word);
  return text.append(pattern);
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] ^= 0x20;
  return text;
}

std::string quotedName(std::string_view name) {
  constexpr size_t kEndBytes = 50;
  name = trimmed(name);
  if (name.size() <= 2 * kEndBytes) return sentence("\"{}\"", {name});
  // A kernel is told by the start of its name, and an op by the end of its path.
  std::string_view tail = name.substr(name.size() - kEndBytes);
  while (!tail.empty() && (tail[0] & 0xc0) == 0x80) tail.remove_prefix(1);
  return sentence("\"{}{}\"", {excerpt(name, kEndBytes), tail});
}

std::string timeText(Picos time) {
  return time == 0 ? "0 ms" : scaledText(toMicros(time) * 1e3, 1000, {"ns", "µs", "ms", "s"});
}

std::string bytesText(double bytes) {
  return scaledText(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string percentText(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  return formatFixed(percent, std::fabs(percent) < 9.95 ? 1 : 0) + '%';
}

std::string countText(size_t count, std::string_view noun) {
  return sentence("{} {}{}", {std::to_string(count), noun, count == 1 ? "" : "s"});
}

std::string timesText(size_t count) {
  return count == 1 ? "once" : count == 2 ? "twice" : std::to_string(count) + " times";
}

}  // namespace tracelane
