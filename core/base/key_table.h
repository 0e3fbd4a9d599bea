#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bytes.h"

namespace tracelane {

// Maps 64-bit keys to 32-bit values, any number to a key, in about 20 bytes an entry. Neighbouring
// keys get neighbouring buckets, so the running ids of a profile stay in the cache.
class KeyTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  KeyTable() : KeyTable(0) {}
  explicit KeyTable(size_t expectedEntries);

  void add(uint64_t key, uint32_t value);

  // The key's newest value, or null. Adding ends the pointer's life.
  [[nodiscard]] uint32_t* slot(uint64_t key) {
    const uint32_t at = seek(heads_[bucket(key)], key);
    return at == kAbsent ? nullptr : &entries_[at].value;
  }
  [[nodiscard]] uint32_t find(uint64_t key) const {
    const uint32_t at = seek(heads_[bucket(key)], key);
    return at == kAbsent ? kAbsent : entries_[at].value;
  }
  // Newest first.
  [[nodiscard]] std::vector<uint32_t> findAll(uint64_t key) const;
  // Numbers distinct keys from 0. A new key gets the former `size()`.
  uint32_t indexOf(uint64_t key);

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(entries_.size()); }

 private:
  struct Entry {
    uint64_t key;
    uint32_t value;
    uint32_t next;
  };

  [[nodiscard]] size_t bucket(uint64_t key) const {
    return (mixHash(0, key >> 8) + (key & 0xff)) & (heads_.size() - 1);
  }
  [[nodiscard]] uint32_t seek(uint32_t at, uint64_t key) const {
    while (at != kAbsent && entries_[at].key != key) at = entries_[at].next;
    return at;
  }
  void link(uint32_t at);

  std::vector<uint32_t> heads_;
  std::vector<Entry> entries_;
};

// One key for two numbers, which keeps the order of the second.
inline uint64_t pairKey(uint64_t family, uint64_t id) { return mixHash(1, family) + id; }

// The item of a key, in a list that grows by one for each new key.
template <class T>
T& itemFor(uint64_t key, KeyTable& table, std::vector<T>& items) {
  const uint32_t index = table.indexOf(key);
  return index == items.size() ? items.emplace_back() : items[index];
}

}  // namespace tracelane
