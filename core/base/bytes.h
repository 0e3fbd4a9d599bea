#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace tracelane {

static_assert(std::endian::native == std::endian::little);

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// Indexed by a width in bytes.
inline constexpr std::array<uint64_t, 9> kLowBytesMask = {0,
                                                          0xff,
                                                          0xffff,
                                                          0xffffff,
                                                          0xffffffff,
                                                          0xffffffffff,
                                                          0xffffffffffff,
                                                          0xffffffffffffff,
                                                          0xffffffffffffffff};

inline uint8_t bytesNeeded(uint64_t value) {
  return static_cast<uint8_t>((71 - std::countl_zero(value)) / 8);
}

// Uses 64-bit products only, since Wasm has no wider ones.
inline uint64_t mixHash(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

inline uint64_t hashBytes(std::string_view text) {
  const char* at = text.data();
  const size_t size = text.size();
  uint64_t even = size * 0xd6e8feb86659fd93;
  uint64_t odd = 0x2545f4914f6cdd1d;
  if (size >= 16) {
    for (const char* last = at + size - 16; at < last; at += 16) {
      even = mixHash(even, load<uint64_t>(at));
      odd = mixHash(odd, load<uint64_t>(at + 8));
    }
    even = mixHash(even, load<uint64_t>(text.data() + size - 16));
    odd ^= load<uint64_t>(text.data() + size - 8);
  } else if (size >= 8) {
    even = mixHash(even, load<uint64_t>(at));
    odd ^= load<uint64_t>(at + size - 8);
  } else if (size >= 4) {
    odd ^= load<uint32_t>(at) | uint64_t{load<uint32_t>(at + size - 4)} << 32;
  } else {
    for (const char byte : text) odd = odd << 8 | static_cast<uint8_t>(byte);
  }
  return mixHash(mixHash(0, odd), even);
}

// The C library compares a byte at a time in Wasm.
inline bool sameBytes(const char* a, const char* b, size_t size) {
  if (size < 8) {
    if (size < 4) return std::string_view(a, size) == std::string_view(b, size);
    return load<uint32_t>(a) == load<uint32_t>(b) &&
           load<uint32_t>(a + size - 4) == load<uint32_t>(b + size - 4);
  }
  uint64_t difference = load<uint64_t>(a + size - 8) ^ load<uint64_t>(b + size - 8);
  for (size_t i = 0; i + 8 < size; i += 8) {
    difference |= load<uint64_t>(a + i) ^ load<uint64_t>(b + i);
  }
  return difference == 0;
}

}  // namespace tracelane
