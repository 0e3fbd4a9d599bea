#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/key_table.h"
#include "core/store/string_pool.h"

namespace tracelane {

// One value of a pickle, in four bytes. Equal texts are equal values.
class PickleValue {
 public:
  // A tuple is a list, and bytes are text.
  enum class Kind : uint8_t { kNone, kBool, kSmallInteger, kInteger, kFloat, kText, kList, kDict };
  static constexpr uint32_t kIndexCount = uint32_t{1} << 29;

  PickleValue() = default;
  PickleValue(Kind kind, uint32_t index) : bits_(index << 3 | static_cast<uint32_t>(kind)) {}

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(bits_ & 7); }
  // A boolean or a small integer itself, or else its place in `PickleValues`.
  [[nodiscard]] uint32_t index() const { return bits_ >> 3; }
  [[nodiscard]] bool isContainer() const { return kind() >= Kind::kList; }
  bool operator==(const PickleValue&) const = default;

 private:
  uint32_t bits_ = 0;
};

// Holds the values of one pickle. Lists and dicts are references, as in Python.
class PickleValues {
 public:
  using Items = std::span<const PickleValue>;

  // Negative ones wrap.
  PickleValue makeInteger(uint64_t bits);
  PickleValue makeFloat(double number);
  PickleValue makeText(std::string_view text) {
    return {PickleValue::Kind::kText, checked(texts_.intern(text))};
  }
  PickleValue makeContainer(PickleValue::Kind kind);
  // A dict takes keys and values in turn. Throws past the limit on depth.
  void append(PickleValue container, Items added);

  // These give nothing for a value of another kind.
  [[nodiscard]] std::optional<uint64_t> integer(PickleValue value) const;
  [[nodiscard]] std::optional<double> number(PickleValue value) const;
  [[nodiscard]] std::string_view text(PickleValue value) const {
    return value.kind() == PickleValue::Kind::kText ? texts_[value.index()] : std::string_view();
  }
  // Equal lists of dicts, such as the frames of one stack, mostly have the same `data()`.
  [[nodiscard]] Items items(PickleValue value, PickleValue::Kind kind) const {
    if (value.kind() != kind) return {};
    const Container& container = containers_[value.index()];
    return {container.items, container.count};
  }

 private:
  struct Container {
    PickleValue* items = nullptr;
    uint32_t count = 0;
    uint8_t depth = 1;
    // It has room up to the next power of two. Else its items are exact, and may be shared.
    bool hasRoom = false;
  };

  static uint32_t checked(size_t index);
  PickleValue* allocate(size_t count);
  PickleValue* shared(Items items);

  StringPool texts_;
  std::deque<uint64_t> numbers_;
  std::deque<Container> containers_;
  std::vector<std::vector<PickleValue>> slabs_;
  std::span<PickleValue> room_;
  KeyTable listIndex_;
  std::vector<std::span<PickleValue>> lists_;
};

}  // namespace tracelane
