#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/names.h"
#include "core/dialects/meanings.h"

namespace tracelane {

// Some ways to spell one thing. A name matches if it fits any of them.
struct Pattern {
  enum class Place { kWhole, kStart, kEnd, kAnywhere };

  [[nodiscard]] bool matches(const Name& name) const;

  Place place;
  // Against the name's words, whatever their case and separators, rather than its text.
  bool byWords;
  std::vector<std::string> texts;
};

Pattern is(TextList texts);
Pattern startsWith(TextList texts);
Pattern endsWith(TextList texts);
Pattern has(TextList texts);

// Written in lower case with spaces: "all reduce" fits "AllReduce", "all_reduce" and "all-reduce".
// A final "*" lets the last word go on.
Pattern isWords(TextList phrases);
Pattern startsWithWords(TextList phrases);
Pattern hasWords(TextList phrases);

}  // namespace tracelane
