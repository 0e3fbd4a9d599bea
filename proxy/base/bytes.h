#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tracelane {

// Bytes in the pieces that they arrived in. A reply can reach 2 GiB, and is never copied whole.
using Pieces = std::vector<std::string_view>;

inline size_t sizeOf(const Pieces& pieces) {
  size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  return size;
}

inline std::string join(const Pieces& pieces) {
  std::string joined;
  joined.reserve(sizeOf(pieces));
  for (const std::string_view piece : pieces) joined += piece;
  return joined;
}

}  // namespace tracelane
