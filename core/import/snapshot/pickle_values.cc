#include "core/import/snapshot/pickle_values.h"

#include <algorithm>
#include <bit>

#include "core/base/limits.h"

namespace tracelane {

using Kind = PickleValue::Kind;

uint32_t PickleValues::checked(size_t index) {
  if (index >= PickleValue::kIndexCount)
    throw limitExceeded("a pickle's values", PickleValue::kIndexCount, "values");
  return static_cast<uint32_t>(index);
}

PickleValue PickleValues::makeInteger(uint64_t bits) {
  if (bits < PickleValue::kIndexCount) return {Kind::kSmallInteger, static_cast<uint32_t>(bits)};
  numbers_.push_back(bits);
  return {Kind::kInteger, checked(numbers_.size() - 1)};
}

PickleValue PickleValues::makeFloat(double number) {
  numbers_.push_back(std::bit_cast<uint64_t>(number));
  return {Kind::kFloat, checked(numbers_.size() - 1)};
}

PickleValue PickleValues::makeContainer(Kind kind) {
  containers_.emplace_back();
  return {kind, checked(containers_.size() - 1)};
}

PickleValue* PickleValues::allocate(size_t count) {
  constexpr size_t kSlabValues = size_t{1} << 14;
  if (count > kSlabValues / 4) return slabs_.emplace_back(count).data();
  if (count > room_.size()) room_ = slabs_.emplace_back(kSlabValues);
  PickleValue* items = room_.data();
  room_ = room_.subspan(count);
  return items;
}

// Most of a snapshot is the same few stacks, written out again for each entry.
PickleValue* PickleValues::shared(Items items) {
  const auto bytesOf = [](Items each) {
    return std::string_view(static_cast<const char*>(static_cast<const void*>(each.data())),
                            each.size_bytes());
  };
  const std::string_view bytes = bytesOf(items);
  std::span<PickleValue>& known = itemFor(hashBytes(bytes), listIndex_, lists_);
  if (known.size() != items.size() ||
      !sameBytes(bytesOf(known).data(), bytes.data(), bytes.size())) {
    known = {allocate(items.size()), items.size()};
    std::copy(items.begin(), items.end(), known.begin());
  }
  return known.data();
}

void PickleValues::append(PickleValue container, Items added) {
  if (added.empty()) return;
  Container& into = containers_[container.index()];
  uint32_t depth = into.depth;
  for (const PickleValue item : added) {
    if (item.isContainer()) depth = std::max(depth, containers_[item.index()].depth + 1U);
  }
  if (depth > kMaxPickleDepth) throw limitExceeded("a pickle's depth", kMaxPickleDepth, "levels");
  into.depth = static_cast<uint8_t>(depth);

  const uint32_t count = checked(into.count + added.size());
  if (into.count == 0 && container.kind() == Kind::kList && added[0].kind() == Kind::kDict) {
    into.items = shared(added);
  } else {
    if (!into.hasRoom || count > std::bit_ceil(into.count)) {
      into.hasRoom = into.count > 0;
      PickleValue* larger = allocate(into.hasRoom ? std::bit_ceil(count) : count);
      std::copy_n(into.items, into.count, larger);
      into.items = larger;
    }
    std::copy(added.begin(), added.end(), into.items + into.count);
  }
  into.count = count;
}

std::optional<uint64_t> PickleValues::integer(PickleValue value) const {
  if (value.kind() == Kind::kSmallInteger || value.kind() == Kind::kBool) return value.index();
  if (value.kind() == Kind::kInteger) return numbers_[value.index()];
  return {};
}

std::optional<double> PickleValues::number(PickleValue value) const {
  if (value.kind() == Kind::kFloat) return std::bit_cast<double>(numbers_[value.index()]);
  const std::optional<uint64_t> bits = integer(value);
  if (!bits) return {};
  return static_cast<double>(static_cast<int64_t>(*bits));
}

}  // namespace tracelane
