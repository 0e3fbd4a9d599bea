#pragma once

// Varints for the per-event loop. They read ahead, so they need a BufferedSink's padding.

#include <bit>
#include <cstdint>

#include "core/base/bytes.h"

namespace tracelane {

// Gathers the low seven bits of each byte.
inline uint64_t squeeze(uint64_t word) {
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  return (word & 0x000000000fffffff) | (word >> 32) << 28;
}

// Free of branches up to eight bytes. One of over ten bytes stops on a byte that is no valid tag.
[[gnu::always_inline]] inline uint64_t readVarint(const uint8_t*& at) {
  const auto word = load<uint64_t>(at);
  const uint64_t stops = ~word & 0x8080808080808080;
  if (stops != 0) [[likely]] {
    at += (std::countr_zero(stops) + 1) / 8;
    return squeeze(word & (stops ^ (stops - 1)));
  }
  const uint64_t ninth = at[8];
  const uint64_t tenth = at[9] & (0 - (ninth >> 7));
  at += 9 + (ninth >> 7) - (tenth >> 7);
  return squeeze(word) | (ninth & 0x7f) << 56 | tenth << 63;
}

// For ids and lengths. A value that needs three bytes or more is still read rightly.
[[gnu::always_inline]] inline uint64_t readShortVarint(const uint8_t*& at) {
  const uint32_t pair = load<uint16_t>(at);
  if ((pair & 0x8080) == 0x8080) [[unlikely]] {
    return readVarint(at);
  }
  const uint32_t more = pair >> 7 & 1;
  at += 1 + more;
  return (pair & 0x7f) | (pair >> 1 & 0x3f80 & (0 - more));
}

}  // namespace tracelane
