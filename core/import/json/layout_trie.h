#pragma once

// A profiler writes its events in a few layouts: the same keys, order and spacing. So the text from
// one value to the next, such as `, "args": {"External id": `, is learnt once as a gap, and then
// recognised by one wide comparison. The gaps that may follow a gap form a trie.

#include <array>
#include <deque>
#include <string_view>

#include "core/base/simd.h"
#include "core/import/json/json_event.h"

namespace tracelane {

struct Gap {
  static constexpr uint32_t kInlineBytes = 32;

  [[nodiscard]] bool matches(const char* at, const char* end) const {
    const uint32_t equal = laneMask(load16(at) == load16(head.data())) |
                           laneMask(load16(at + 16) == load16(head.data() + 16)) << 16;
    if ((equal & headMask) != headMask) return false;
    return size <= kInlineBytes ||
           (size <= static_cast<size_t>(end - at) && sameBytes(at, text, size));
  }

  std::array<char, kInlineBytes> head{};
  uint32_t headMask = 0;
  uint32_t size = 0;
  // The meaning of the value after it, unless it closes the event.
  Member member = Member::kArg;
  bool closesEvent = false;
  bool insideArgs = false;
  ArgTag tag{kEmptyString, ArgKind::kInt};
  // The gaps seen after that value, the latest first.
  Gap* firstChild = nullptr;
  Gap* sibling = nullptr;
  // The string or array that last followed it, which often follows again.
  std::string_view lastText;
  StringId lastTextId = kEmptyString;
  const char* text = nullptr;
  uint64_t hash = 0;
};

class LayoutTrie {
 public:
  explicit LayoutTrie(StringPool& strings) : strings_(&strings) {}

  // Stands before an event's opening brace.
  Gap* root() {
    if (gaps_.size() > kMostGaps) forget();
    return &root_;
  }

  // The gap at `at`, or null if the text there is not strict JSON.
  Gap* follow(Gap* parent, const char* at, const char* end) {
    Gap* first = parent->firstChild;
    return first != nullptr && first->matches(at, end) ? first : search(parent, at, end);
  }

 private:
  static constexpr size_t kMostGaps = 50'000;

  Gap* search(Gap* parent, const char* at, const char* end);
  Gap* learn(const Gap* parent, const char* at);
  const char* readKey(const char* at, Gap& gap);
  void forget();

  StringPool* strings_;
  Gap root_;
  std::deque<Gap> gaps_;
};

}  // namespace tracelane
