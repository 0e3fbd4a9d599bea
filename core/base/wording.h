#pragma once

// Figures and names as they stand in sentences.

#include <initializer_list>
#include <string>
#include <string_view>

#include "core/base/time.h"

namespace tracelane {

// Puts the words in place of each "{}" in turn.
std::string sentence(std::string_view pattern, std::initializer_list<std::string_view> words);
std::string capitalized(std::string text);
// In quotes, and shortened where it is long.
std::string quotedName(std::string_view name);

// About three digits, in the unit that suits.
std::string timeText(Picos time);
std::string bytesText(double bytes);
std::string percentText(double part, double whole);
// "1 step", "2 steps"
std::string countText(size_t count, std::string_view noun);
// "once", "twice", "3 times"
std::string timesText(size_t count);

}  // namespace tracelane
