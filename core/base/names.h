#pragma once

// What can be read from the text of a name.

#include <initializer_list>
#include <string>
#include <string_view>

namespace tracelane {

using TextList = std::initializer_list<std::string_view>;

inline bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
inline bool isLower(char c) { return c >= 'a' && c <= 'z'; }

bool isAnyOf(std::string_view text, TextList list);
bool startsWithAny(std::string_view text, TextList list);
bool endsWithAny(std::string_view text, TextList list);
bool containsAny(std::string_view text, TextList list);

// Drops a final number together with the separator before it.
std::string_view withoutNumber(std::string_view name, std::string_view separators);
// Removes and returns the text up to the next separator.
std::string_view takePart(std::string_view& text, std::string_view separator);
// The text after the last separator, or all of it.
std::string_view lastPart(std::string_view text, std::string_view separator);

// "AllReduce-start.2" gives " all reduce start ", so that whole words can be searched for.
std::string spacedWords(std::string_view name);

// A name without what a compiler or a counter added: "fusion.12" and "fusion_3" give "fusion".
std::string nameStem(std::string_view name);

}  // namespace tracelane
