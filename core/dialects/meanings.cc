#include "core/dialects/meanings.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/dialects/dialect.h"

namespace tracelane {

bool Name::means(Meaning meaning) const {
  const std::span<const NameRule> rules = rulesOf(meaning);
  return std::any_of(rules.begin(), rules.end(), [&](const NameRule& rule) {
    return rule.pattern.matches(*this) && (!rule.also || rule.also->matches(*this));
  });
}

std::string_view Name::words() const {
  // Kernel names run to kilobytes, and what tells their kind comes first.
  constexpr size_t kTellingBytes = 64;
  if (!words_) words_ = spacedWords(text_.substr(0, kTellingBytes));
  return *words_;
}

}  // namespace tracelane
