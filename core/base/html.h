#pragma once

#include <string>
#include <string_view>

namespace tracelane {

// `<tag>text</tag>`, in which the text stays text. `tag` may have attributes.
std::string textElement(std::string_view tag, std::string_view text);
// The same around HTML.
std::string element(std::string_view tag, std::string_view html);

}  // namespace tracelane
