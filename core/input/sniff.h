#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/error.h"

namespace tracelane {

// A file is recognised by at most this much of its content, and never by its name.
constexpr size_t kSniffBytes = size_t{64} << 10;

enum class Content : uint8_t {
  kGzip,
  kZstd,
  kZip,
  kTar,
  kUtf16Little,
  kUtf16Big,

  kXSpace,
  kLegacyTrace,
  kJson,
  kSqlite,

  kEmpty,
  kWebPage,
  kLfsPointer,
  kTextConverted,
  kEventsFile,
  kPerfetto,
  kNsight,
  kPickle,
  kRiegeli,
  kStoredResult,
  kOtherCompression,
  // An entry of a zip that is encrypted, or packed by another method.
  kLockedEntry,
  kUnknown,
};

// `head` is the first kSniffBytes of a file, or all of a shorter one.
Content sniff(std::string_view head);

// What a file that we do not read is, and how to get one that we do.
Error refusal(Content content, std::string_view head);

}  // namespace tracelane
