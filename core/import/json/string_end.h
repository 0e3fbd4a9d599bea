#pragma once

#include <cstddef>

#include "core/import/json/lookahead.h"

namespace tracelane {

struct StringEnd {
  // The content is everything before this.
  size_t contentEnd;
  // Where parsing goes on: the input's size if the string is cut off.
  size_t next;
  // Whether the string is not delimited as JSON says.
  bool repaired;
};

// Finds the end of the string whose content starts at `from`, though quotes in it may be unescaped
// and its closing quote may be missing. A string that is valid where it stands is never
// second-guessed.
StringEnd findStringEnd(Lookahead& input, size_t from, bool inArray);

}  // namespace tracelane
