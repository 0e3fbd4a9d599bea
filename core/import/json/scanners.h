#pragma once

// The byte-level steps of the fast parser. They rely on a BufferedSink's zero padding: a zero byte
// ends every scan, so none needs a bounds check.

#include <array>
#include <bit>
#include <cstdint>

#include "core/base/simd.h"
#include "core/base/text.h"

namespace tracelane {

inline const char* skipSpace(const char* at) {
  while (isSpace(*at)) ++at;
  return at;
}

// The first quote, backslash, control byte or non-ASCII byte.
inline const char* findStringStop(const char* at) {
  for (;; at += 32) {
    const auto stops = [](Bytes16 bytes) {
      return laneMask((bytes == '"') | (bytes == '\\') | (bytes < 0x20));
    };
    const uint32_t mask = stops(load16(at)) | stops(load16(at + 16)) << 16;
    if (mask != 0) return at + std::countr_zero(mask);
  }
}

// A guess at the end of the array that starts at `at`: just past the last ']' before the next key
// or '}'. Null if there is none.
inline const char* guessArrayEnd(const char* at) {
  const char* end = nullptr;
  for (;; at += 16) {
    const Bytes16 bytes = load16(at);
    const auto endsKey = (bytes == '"') & (load16(at + 1) == ':');
    const uint32_t stops = laneMask(endsKey | (bytes == '}') | (bytes == 0));
    const uint32_t closers = laneMask(bytes == ']') & (stops ^ (stops - 1));
    end = closers != 0 ? at + std::bit_width(closers) : end;
    if (stops != 0) return end;
  }
}

inline constexpr std::array<uint64_t, 9> kPowersOfTen = {
    1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};

struct DigitRun {
  uint64_t value;
  uint32_t count;
};

// Up to eight digits, without a branch.
inline DigitRun readEightDigits(const char* at) {
  uint64_t word = load<uint64_t>(at) ^ 0x3030303030303030;
  const uint64_t nonDigits = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
  const auto count = static_cast<uint32_t>(std::countr_zero(nonDigits)) / 8;
  // In two steps, as a shift by 64 is undefined.
  word = word << (32 - 4 * count) << (32 - 4 * count);
  word = (word * 0xa01 >> 8) & 0x00ff00ff00ff00ff;
  word = (word * 0x640001 >> 16) & 0x0000ffff0000ffff;
  return {word * 0x271000000001 >> 32, count};
}

// The value wraps past 19 digits.
inline DigitRun readDigits(const char* at) {
  DigitRun run = readEightDigits(at);
  for (DigitRun more = run; more.count == 8; run.count += more.count) {
    more = readEightDigits(at + run.count);
    run.value = run.value * kPowersOfTen[more.count] + more.value;
  }
  return run;
}

}  // namespace tracelane
