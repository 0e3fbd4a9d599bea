#pragma once

// What can be read from the text of a name.

#include <string>
#include <string_view>

namespace tracelane {

// Lists are alternatives with "|" between them.
bool isAnyOf(std::string_view text, std::string_view list);
bool startsWithAny(std::string_view text, std::string_view list);
bool endsWithAny(std::string_view text, std::string_view list);
bool containsAny(std::string_view text, std::string_view list);

// Removes and returns the text up to the next separator.
std::string_view takePart(std::string_view& text, std::string_view separator);
// The text after the last separator, or all of it.
std::string_view lastPart(std::string_view text, std::string_view separator);

// "AllReduce-start.2" gives " all reduce start ", so that whole words can be searched for.
std::string spacedWords(std::string_view name);

// A name without what a compiler or a counter added: "fusion.12" and "fusion_3" give "fusion".
std::string nameStem(std::string_view name);

// A framework op, as in "scope/scope/name:Type".
struct OpName {
  enum class Kind { kNone, kTensorFlow, kJax, kDataset, kCopy };

  Kind kind = Kind::kNone;
  std::string_view name;
  std::string_view type;
};
OpName parseOpName(std::string_view text);

}  // namespace tracelane
