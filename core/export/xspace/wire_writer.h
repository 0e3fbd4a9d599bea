#pragma once

// Appends protobuf fields. Generated messages would have to be whole in memory to be written.

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/wire.h"

namespace tracelane {

inline void appendVarint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

inline void appendTag(std::string& out, uint32_t field, WireType type) {
  appendVarint(out, field << 3 | static_cast<uint32_t>(type));
}

inline void appendNumber(std::string& out, uint32_t field, uint64_t value) {
  appendTag(out, field, WireType::kVarint);
  appendVarint(out, value);
}

inline void appendFixed64(std::string& out, uint32_t field, uint64_t bits) {
  appendTag(out, field, WireType::kFixed64);
  out.append(reinterpret_cast<const char*>(&bits), sizeof bits);
}

// For a message whose content is appended afterwards.
inline void appendHeader(std::string& out, uint32_t field, uint64_t sizeBytes) {
  appendTag(out, field, WireType::kBytes);
  appendVarint(out, sizeBytes);
}

inline void appendBytes(std::string& out, uint32_t field, std::string_view bytes) {
  appendHeader(out, field, bytes.size());
  out.append(bytes);
}

}  // namespace tracelane
