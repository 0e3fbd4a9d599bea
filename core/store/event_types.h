#pragma once

// What events have in common is stored once, as their type: the name, the category, the argument
// keys, and the high bytes that each argument's values share. An event adds only the low bytes that
// differ, its payload. So a constant argument costs nothing, and a running id about three bytes.
//
// One name may have several types. Code that classifies events can do so once per type.

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/base/bytes.h"
#include "core/store/string_pool.h"

namespace tracelane {

using TypeId = uint32_t;
constexpr TypeId kNoType = UINT32_MAX;

enum class ArgKind : uint16_t {
  kInt,
  kUint,
  kDouble,
  kText,
  // JSON text: true, false, null, an array, an object, or a number that fits no other kind.
  kJson,
  kBytes,
  // A key into the type's text table. Readers see it as kText.
  kTextRef,
};

// Chrome JSON keeps some facts beside "args" rather than in it: "id", "bp", "s", "bind_id" and
// more.
enum class ArgPlace : uint16_t { kArgs, kOuter };

struct ArgTag {
  StringId key;
  ArgKind kind;
  ArgPlace place = ArgPlace::kArgs;
};

// The bits are the integer's, the double's, or a StringId.
struct RawArg {
  ArgTag tag;
  uint64_t bits;
};

struct ArgField {
  ArgTag tag;
  uint64_t highBits;
  // Selects the bits that come from the payload.
  uint64_t lowMask = 0;
  uint32_t payloadOffset = 0;

  [[nodiscard]] bool isConstant() const { return lowMask == 0; }
  [[nodiscard]] uint64_t bits(const uint8_t* payload) const {
    return isConstant() ? highBits : highBits | (load<uint64_t>(payload + payloadOffset) & lowMask);
  }
};

struct EventHead {
  StringId name = kEmptyString;
  StringId category = kEmptyString;
  // As in Chrome JSON. Paired begins and ends are 'X', or 'b' if async; XEvents are all 'X'.
  uint32_t phase = 'X';

  bool operator==(const EventHead&) const = default;
};

struct EventType : EventHead {
  uint32_t textTable = 0;
  std::vector<ArgField> fields;
  // How many of the first fields came from an XSpace's event metadata, not from each event.
  uint32_t sharedFieldCount = 0;

  // The last field of that key, or null. The pointer stays valid as types are added.
  [[nodiscard]] const ArgField* find(StringId key, ArgPlace place = ArgPlace::kArgs) const;
};

class EventTypes {
 public:
  using TextTable = std::unordered_map<uint64_t, StringId>;

  // Lays out the payload from the fields' masks.
  TypeId add(EventType type);
  // Forgets the types of a file that failed to load.
  void truncate(TypeId count);
  uint32_t addTextTable(TextTable table);
  // The first is empty.
  [[nodiscard]] const std::vector<TextTable>& textTables() const { return textTables_; }

  // Adding a type ends the life of these references.
  const EventType& operator[](TypeId id) const { return types_[id]; }
  // For importers that learn names only after the events.
  EventType& edit(TypeId id) { return types_[id]; }
  [[nodiscard]] TypeId size() const { return static_cast<TypeId>(types_.size()); }
  [[nodiscard]] StringId name(TypeId id) const { return types_[id].name; }
  [[nodiscard]] uint32_t payloadBytes(TypeId id) const { return payloadBytes_[id]; }

  // One argument of an event, with a text reference resolved.
  [[nodiscard]] RawArg read(TypeId id, const ArgField& field, const uint8_t* payload) const;
  // Appends all of them.
  void readAll(TypeId id, const uint8_t* payload, std::vector<RawArg>& out) const;

 private:
  std::vector<EventType> types_;
  std::vector<uint32_t> payloadBytes_;
  std::vector<TextTable> textTables_{1};
};

}  // namespace tracelane
