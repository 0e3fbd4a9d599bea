#pragma once

// Chrome JSON says some things for which an XSpace has no field. Our exporter leaves them in two
// fields that other readers ignore, so that its files read back unchanged.

#include <string>
#include <string_view>

#include "core/base/text.h"

namespace tracelane {

constexpr std::string_view kMarkPrefix = "tracelane:";

// In `XEventMetadata.metadata`: the prefix, the phase and the category.
struct EventMark {
  char phase = 'X';
  std::string_view category;

  static EventMark parse(std::string_view text) {
    if (!text.starts_with(kMarkPrefix) || text == kMarkPrefix) return {};
    text.remove_prefix(kMarkPrefix.size());
    if (text[0] <= ' ' || text[0] > '~') return {};
    return {text[0], text.substr(1)};
  }
  // Empty where there is nothing to say.
  [[nodiscard]] std::string text() const {
    if (phase == 'X' && category.empty()) return {};
    return std::string(kMarkPrefix) + phase + std::string(category);
  }
};

// In `XStatMetadata.description`: the prefix, and a word for each flag that is set.
struct StatMark {
  // The stat stood beside "args", or for a plane's stat, beside "traceEvents".
  bool isOuter = false;
  // Its text is a JSON value.
  bool isJson = false;

  static StatMark parse(std::string_view text) {
    if (!text.starts_with(kMarkPrefix)) return {};
    return {contains(text, " outer"), contains(text, " json")};
  }
  [[nodiscard]] std::string text() const {
    if (!isOuter && !isJson) return {};
    return std::string(kMarkPrefix) + (isOuter ? " outer" : "") + (isJson ? " json" : "");
  }
};

}  // namespace tracelane
