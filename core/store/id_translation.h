#pragma once

#include <string_view>
#include <vector>

#include "core/base/key_table.h"
#include "core/store/event_types.h"
#include "core/store/row_builder.h"
#include "core/store/string_pool.h"

namespace tracelane {

// Takes in another trace's strings, text tables and types, in that order, and then gives what that
// trace holds in the ids of this one.
class IdTranslation {
 public:
  IdTranslation(StringPool& strings, EventTypes& types);

  void addString(std::string_view text);
  void addTextTable(EventTypes::TextTable table);
  void addType(EventType type);

  [[nodiscard]] StringId string(uint64_t id) const {
    return id < stringIds_.size() ? stringIds_[static_cast<size_t>(id)] : kEmptyString;
  }
  [[nodiscard]] TypeId type(TypeId id) const { return firstType_ + id; }
  [[nodiscard]] bool keepsIds() const { return keepsStringIds_ && firstType_ == 0; }
  [[nodiscard]] RawArg arg(RawArg foreign) const;

  // The bytes of a segment's page.
  void addSegment(std::string_view page, RowBuilder& row);

 private:
  struct TextRange {
    uint64_t highBits = 0;
    uint64_t lowMask = 0;
  };

  TextRange rangeOf(const ArgField& foreign);
  void shiftTypes(uint8_t* block) const;
  // Whether any payload of a segment names a string.
  [[nodiscard]] bool holdsText(const uint8_t* page) const;
  uint8_t* translateBlock(const Block& block, const uint8_t* bytes, uint8_t* out) const;
  void translatePayload(TypeId foreign, const uint8_t* payload, uint8_t* out) const;

  StringPool* strings_;
  EventTypes* types_;
  TypeId firstType_;
  std::vector<StringId> stringIds_;
  std::vector<uint32_t> textTables_;
  bool keepsStringIds_ = true;
  EventTypes foreignTypes_;
  // By foreign type.
  std::vector<uint8_t> hasTextInPayload_;
  bool anyHasText_ = false;
  uint32_t mostPayloadBytes_ = 0;
  KeyTable rangeIndex_;
  std::vector<TextRange> ranges_;
  std::vector<Summary> leaves_;
  std::vector<uint8_t> scratch_;
};

// What `addSegment` takes. Null past the row's last.
const Page* segmentPage(const Row& row, size_t index);

}  // namespace tracelane
