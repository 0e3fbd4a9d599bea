#include "core/dialects/pattern.h"

#include <algorithm>

#include "core/base/text.h"

namespace tracelane {
namespace {

using Place = Pattern::Place;

Pattern ofTexts(Place place, TextList texts) {
  return {place, false, {texts.begin(), texts.end()}};
}

Pattern ofWords(Place place, TextList phrases) {
  Pattern pattern{place, true};
  for (const std::string_view phrase : phrases) {
    std::string& spaced = pattern.texts.emplace_back(" ").append(phrase);
    if (spaced.back() == '*') {
      spaced.pop_back();
    } else {
      spaced += ' ';
    }
  }
  return pattern;
}

bool fits(std::string_view subject, Place place, std::string_view text) {
  switch (place) {
    case Place::kWhole:
      return subject == text;
    case Place::kStart:
      return subject.starts_with(text);
    case Place::kEnd:
      return subject.ends_with(text);
    case Place::kAnywhere:
      return contains(subject, text);
  }
  return false;
}

}  // namespace

bool Pattern::matches(const Name& name) const {
  const std::string_view subject = byWords ? name.words() : name.text();
  return std::any_of(texts.begin(), texts.end(),
                     [&](const std::string& text) { return fits(subject, place, text); });
}

Pattern is(TextList texts) { return ofTexts(Place::kWhole, texts); }
Pattern startsWith(TextList texts) { return ofTexts(Place::kStart, texts); }
Pattern endsWith(TextList texts) { return ofTexts(Place::kEnd, texts); }
Pattern has(TextList texts) { return ofTexts(Place::kAnywhere, texts); }

Pattern isWords(TextList phrases) { return ofWords(Place::kWhole, phrases); }
Pattern startsWithWords(TextList phrases) { return ofWords(Place::kStart, phrases); }
Pattern hasWords(TextList phrases) { return ofWords(Place::kAnywhere, phrases); }

}  // namespace tracelane
