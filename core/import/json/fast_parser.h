#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/import/json/json_event.h"
#include "core/import/json/layout_trie.h"

namespace tracelane {

// Reads events that are whole, strict JSON and of the usual shape. It gives up on anything else,
// which the tolerant parser then reads, so clean files pay nothing for repairs.
class FastParser {
 public:
  explicit FastParser(StringPool& strings) : strings_(&strings), layouts_(strings) {}

  // `at` is an opening brace, and a BufferedSink's padding follows `end`. Returns the event's end,
  // or null. The event's arguments last until the next call.
  const char* parse(const char* at, const char* end, JsonEvent& event);
  // The same, but new text reads as empty and takes no memory.
  const char* skim(const char* at, const char* end, JsonEvent& event);

 private:
  static constexpr size_t kMostArgs = 128;

  const char* readValue(const char* at, Gap& gap, ArgKind& kind, uint64_t& bits);
  const char* readString(const char* at, Gap& gap, uint64_t& id);
  const char* readEscapedString(const char* at, uint64_t& id);
  const char* readArray(const char* at, Gap& gap, uint64_t& id);
  const char* readRareValue(const char* at, Gap& gap, ArgKind& kind, uint64_t& bits);
  const char* readNested(const char* at, uint64_t& id);
  StringId intern(std::string_view text) {
    return isSkimming_ ? kEmptyString : strings_->intern(text);
  }
  [[nodiscard]] bool isCheckedJson(StringId id) const {
    return id < checkedJson_.size() && checkedJson_[id] != 0;
  }

  StringPool* strings_;
  LayoutTrie layouts_;
  const char* end_ = nullptr;
  bool isSkimming_ = false;
  std::array<RawArg, kMostArgs> args_{};
  // Which strings of the pool are known to be valid arrays or objects.
  std::vector<uint8_t> checkedJson_;
  std::string decoded_;
};

}  // namespace tracelane
