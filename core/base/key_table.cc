#include "core/base/key_table.h"

#include <algorithm>
#include <bit>

namespace tracelane {

KeyTable::KeyTable(size_t expectedEntries)
    : heads_(std::bit_ceil(std::max<size_t>(16, expectedEntries / 2 + 1)), kAbsent) {
  entries_.reserve(expectedEntries);
}

void KeyTable::link(uint32_t at) {
  uint32_t& head = heads_[bucket(entries_[at].key)];
  entries_[at].next = head;
  head = at;
}

void KeyTable::add(uint64_t key, uint32_t value) {
  if (entries_.size() == 2 * heads_.size()) {
    heads_.assign(4 * heads_.size(), kAbsent);
    for (uint32_t at = 0; at < size(); ++at) link(at);
  }
  entries_.push_back({key, value, kAbsent});
  link(size() - 1);
}

std::vector<uint32_t> KeyTable::findAll(uint64_t key) const {
  std::vector<uint32_t> values;
  for (uint32_t at = seek(heads_[bucket(key)], key); at != kAbsent;
       at = seek(entries_[at].next, key)) {
    values.push_back(entries_[at].value);
  }
  return values;
}

uint32_t KeyTable::indexOf(uint64_t key) {
  const uint32_t known = find(key);
  if (known != kAbsent) return known;
  add(key, size());
  return size() - 1;
}

}  // namespace tracelane
