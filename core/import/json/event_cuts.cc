#include "core/import/json/event_cuts.h"

#include <string>

#include "core/base/text.h"

namespace tracelane {
namespace {

// An object after another, with a phase ahead of anything nested.
size_t findEventStart(std::string_view text) {
  for (size_t at = 0; (at = text.find('}', at)) != text.npos;) {
    at = text.find_first_not_of(", \t\r\n", at + 1);
    if (at == text.npos || text[at] != '{') continue;
    const std::string_view members = text.substr(at, text.find_first_of("{}", at + 1) - at);
    if (contains(members, "\"ph\"") || contains(members, "\"args\"")) return at;
  }
  return text.npos;
}

}  // namespace

std::vector<PartPlan> cutBetweenEvents(RandomFile& file, std::span<const uint64_t> nearBytes) {
  std::vector<PartPlan> parts;
  std::string window(64 << 10, '\0');
  for (const uint64_t near : nearBytes) {
    const size_t start = findEventStart({window.data(), file.read(near, window)});
    if (start == window.npos || (!parts.empty() && near + start <= parts.back().startByte))
      continue;
    if (!parts.empty()) parts.back().endByte = near + start;
    parts.push_back({near + start, file.sizeBytes()});
  }
  return parts;
}

}  // namespace tracelane
