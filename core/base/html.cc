#include "core/base/html.h"

#include "core/base/wording.h"

namespace tracelane {

std::string element(std::string_view tag, std::string_view html) {
  return sentence("<{}>{}</{}>", {tag, html, tag.substr(0, tag.find(' '))});
}

std::string textElement(std::string_view tag, std::string_view text) {
  std::string html;
  for (const char c : text) {
    if (c == '<' || c == '&') {
      html += "&#" + std::to_string(c) + ';';
    } else {
      html += c;
    }
  }
  return element(tag, html);
}

}  // namespace tracelane
