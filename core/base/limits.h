#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "core/base/error.h"

namespace tracelane {

// Bounds on what a profile may hold. docs/formats.md states them for users.
constexpr size_t kMaxJsonDepth = 256;
constexpr size_t kMaxStringBytes = size_t{64} << 20;
// One JSON event or header value, or one protobuf message that must be whole to be decoded.
constexpr size_t kMaxRecordBytes = size_t{512} << 20;
constexpr size_t kMaxTracks = 2'000'000;
constexpr size_t kMaxArchiveEntries = 200'000;
constexpr size_t kMaxLayers = 8;
// Profiles compress 5 to 50 times. The ratio is enforced once the output passes the allowance.
constexpr uint64_t kMaxExpansionRatio = 500;
constexpr uint64_t kExpansionAllowanceBytes = uint64_t{256} << 20;
// What is read from a database, as a multiple of its size.
constexpr uint64_t kMaxSqliteExpansion = 32;
constexpr uint32_t kMaxPickleDepth = 64;
// A pickle may refer to one value many times. This bounds what reading it may visit, and the text
// of its stacks, as multiples of its size beyond the allowance.
constexpr uint64_t kMaxPickleSharing = 64;
constexpr uint64_t kPickleSharingAllowance = uint64_t{16} << 20;

inline Error limitExceeded(const std::string& limit, uint64_t bound, const std::string& unit,
                           std::optional<uint64_t> offset = {}) {
  return {"limit-exceeded",
          "The file passes the limit on " + limit + " (" + std::to_string(bound) + " " + unit +
              "). No profiler is known to write that: check that the file is not damaged.",
          offset};
}

inline void checkStringLength(size_t sizeBytes, uint64_t offset) {
  if (sizeBytes > kMaxStringBytes) {
    throw limitExceeded("string length", kMaxStringBytes >> 20, "MiB", offset);
  }
}

}  // namespace tracelane
