#pragma once

#include <optional>

#include "core/base/json_value.h"
#include "core/import/json/lookahead.h"

namespace tracelane {

// Reads one event or header member, however it is damaged, without running into the next event.
// If the input was starved, the result holds only once the file has ended.
class TolerantParser {
 public:
  // `fileOffset` is that of the input's first byte.
  TolerantParser(Lookahead& input, uint64_t fileOffset) : input_(&input), fileOffset_(fileOffset) {}

  // An event, whose opening brace may be missing.
  JsonValue event();
  // A key and its value. `key` must stand at the start of the input.
  JsonValue member(const Lookahead::Key& key);

  [[nodiscard]] size_t usedBytes() const { return at_; }
  // Whether the input ended inside what was read.
  [[nodiscard]] bool isCut() const { return cut_; }
  // The file offsets of the first repairs.
  [[nodiscard]] std::optional<uint64_t> stringRepair() const { return stringRepair_; }
  [[nodiscard]] std::optional<uint64_t> syntaxRepair() const { return syntaxRepair_; }

 private:
  void readValue(JsonValue& out, size_t depth, bool inArray);
  bool readStrict(JsonValue& out);
  void readItems(JsonValue& out, size_t depth, bool isArray);
  void readMember(JsonValue& object, size_t depth);
  void readString(JsonValue& out, bool inArray);
  void readBare(JsonValue& out, bool inArray);
  std::string decode(std::string_view raw);
  void skipSeparator(bool afterItem, char closer);
  void repairSyntax();

  Lookahead* input_;
  uint64_t fileOffset_;
  size_t at_ = 0;
  bool cut_ = false;
  std::optional<uint64_t> stringRepair_;
  std::optional<uint64_t> syntaxRepair_;
};

}  // namespace tracelane
