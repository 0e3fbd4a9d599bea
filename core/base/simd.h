#pragma once

// Sixteen bytes at once, on the compiler's vector types, so one source serves Wasm and native
// tests.

#include <cstdint>

#include "core/base/bytes.h"

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace tracelane {

using Bytes16 = signed char __attribute__((vector_size(16)));

inline Bytes16 load16(const void* from) { return load<Bytes16>(from); }

inline bool isZero(Bytes16 bytes) {
#if defined(__wasm_simd128__)
  return !wasm_v128_any_true(load<v128_t>(&bytes));
#else
  const auto words = load<std::array<uint64_t, 2>>(&bytes);
  return (words[0] | words[1]) == 0;
#endif
}

// Bit i is set where lane i of a comparison is true.
template <class Comparison>
uint32_t laneMask(Comparison lanes) {
#if defined(__wasm_simd128__)
  return wasm_i8x16_bitmask(load<v128_t>(&lanes));
#elif defined(__SSE2__)
  return static_cast<uint32_t>(_mm_movemask_epi8(load<__m128i>(&lanes)));
#else
  uint32_t mask = 0;
  for (int i = 0; i < 16; ++i) mask |= lanes[i] != 0 ? 1U << i : 0;
  return mask;
#endif
}

}  // namespace tracelane
