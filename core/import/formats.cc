#include "core/import/formats.h"

#include "core/import/format_list.h"

namespace tracelane {

std::span<const Format> allFormats() {
  static const std::vector<Format> kFormats = listFormats();
  return kFormats;
}

const Format* recogniseFormat(Content content, std::string_view head) {
  for (const Format& format : allFormats()) {
    if (format.recognises(content, head)) return &format;
  }
  return nullptr;
}

const Format* formatNamed(std::string_view name) {
  for (const Format& format : allFormats()) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

}  // namespace tracelane
