#pragma once

#include <string_view>

namespace tracelane {

// Questions about what comes next in damaged JSON, where a quote or a comma may be structure or
// text. Each looks a bounded way ahead, and remembers if it ran out of input, as the answer may
// then change.
class Lookahead {
 public:
  explicit Lookahead(std::string_view text) : text_(text) {}

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool starved() const { return starved_; }

  bool isEnd(size_t at) {
    starved_ = starved_ || at >= text_.size();
    return at >= text_.size();
  }
  // Zero past the end.
  char operator[](size_t at) { return isEnd(at) ? '\0' : text_[at]; }
  size_t skipSpace(size_t at);
  size_t skipSpaceAndCommas(size_t at);
  // The length of the valid JSON value at `at`, or 0.
  size_t strictLength(size_t at);

  struct Key {
    std::string_view name;
    // Just past the colon. Zero where there is no key.
    size_t valueAt = 0;
    int quoteCount = 0;

    explicit operator bool() const { return valueAt != 0; }
  };
  // A key and its colon, whichever of its quotes it has.
  Key key(size_t at);

  // An object with a "ph" of its own.
  bool startsEvent(size_t at);
  // Something that no value may run into, however damaged: the next event, or the event array.
  bool isAnchor(size_t at);
  // Whether a value that ends at `at` is followed by what may follow one.
  bool continuesObject(size_t at);
  bool continuesArray(size_t at);

 private:
  bool matches(size_t at, std::string_view word);
  bool startsMember(size_t at);
  bool startsValue(size_t at);
  bool continuesAfterClosers(size_t at);

  std::string_view text_;
  bool starved_ = false;
};

}  // namespace tracelane
