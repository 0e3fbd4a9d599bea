#include "core/input/sniff.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/base/text.h"
#include "core/base/wire.h"

namespace tracelane {
namespace {

using namespace std::string_view_literals;

struct Signature {
  size_t offset;
  std::string_view bytes;
  Content content;
};

constexpr std::array kSignatures = {
    Signature{0, "\x1f\x8b", Content::kGzip},
    Signature{0, "PK\3\4", Content::kZip},
    Signature{0, "PK\5\6", Content::kZip},
    Signature{257, "ustar\0"sv, Content::kTar},
    Signature{257, "ustar  \0"sv, Content::kTar},
    Signature{0, "\xff\xfe", Content::kUtf16Little},
    Signature{0, "\xfe\xff", Content::kUtf16Big},
    Signature{0, "version https://git-lfs", Content::kLfsPointer},
    Signature{0, "\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", Content::kRiegeli},
    Signature{0, "NVIDIA Tegra Profiler Report", Content::kNsight},
    Signature{0, "NVIDIA Nsight", Content::kNsight},
    Signature{0, "NVR\0"sv, Content::kNsight},
    Signature{0, "SQLite format 3", Content::kSqlite},
    Signature{0, "\x28\xb5\x2f\xfd", Content::kZstd},
    // pzstd starts with a frame that readers skip.
    Signature{0, "\x50\x2a\x4d\x18", Content::kZstd},
    Signature{0, "\xfd\x37\x7a\x58\x5a", Content::kOtherCompression},
    Signature{0, "\x04\x22\x4d\x18", Content::kOtherCompression},
    Signature{0, "7z\xbc\xaf", Content::kOtherCompression},
    Signature{0, "BZh", Content::kOtherCompression},
    Signature{0, "Rar!", Content::kOtherCompression},
};

bool isControl(char c) { return static_cast<uint8_t>(c) < 0x20 && !isSpace(c); }
bool isText(std::string_view bytes) { return std::none_of(bytes.begin(), bytes.end(), isControl); }

bool isMessage(std::string_view bytes, bool whole) {
  WireReader fields(bytes);
  while (fields.next()) {
  }
  return whole ? fields.status() == WireReader::Status::kOk
               : fields.status() != WireReader::Status::kMalformed;
}

// Without a byte-order mark, UTF-16 shows as ASCII with every other byte zero.
bool startsWithWideAscii(std::string_view head, size_t zeroByte) {
  if (head.size() < 4) return false;
  for (size_t i = 0; i < std::min<size_t>(head.size(), 8); ++i) {
    if (i % 2 == zeroByte ? head[i] != '\0' : isControl(head[i])) return false;
  }
  return true;
}

// A real XSpace is full of varints, which are not valid UTF-8. One that is has been decoded as
// text.
bool isTextConverted(std::string_view head) {
  const bool namesPlane = contains(head, "/host:") || contains(head, "/device:");
  if (!namesPlane || isText(head.substr(0, 16))) return false;
  if (head.starts_with("\r\n")) return true;
  // The head may end inside a character.
  std::string_view whole = head;
  while ((whole.back() & 0x80) != 0) whole.remove_suffix(1);
  if (!head.starts_with('\n') || !isValidUtf8(whole)) return false;
  return (head[1] & 0x80) != 0 ||
         (contains(head, kReplacementCharacter) && !isMessage(head, head.size() < kSniffBytes));
}

// By its first key: a memory profile, an op profile, a pod viewer page, or DataTables.
bool isStoredJson(std::string_view text) {
  constexpr std::array kFirstKeys = {"memoryProfilePerAllocator"sv, "byCategory"sv, "byProgram"sv,
                                     "podStatsSequence"sv, "cols"sv};
  const size_t from = text.find('"') + 1;
  const std::string_view key = text.substr(from, text.find('"', from) - from);
  return std::find(kFirstKeys.begin(), kFirstKeys.end(), key) != kFirstKeys.end();
}

// XSpace, Trace and Perfetto files all open with field 1: a plane, a device entry or a packet.
std::optional<Content> sniffFieldOne(const WireField& outer) {
  for (WireReader fields(outer.bytes); fields.next();) {
    if (fields->is(1, WireType::kVarint)) continue;
    const std::string_view inner = fields->bytes;
    if (fields->is(2, WireType::kBytes)) {
      if (isText(inner) && !inner.starts_with('\n')) return Content::kXSpace;
      WireReader device(inner);
      const bool isDevice = !device.next() || device->is(2, WireType::kVarint) ||
                            device->is(3, WireType::kBytes) ||
                            (device->is(1, WireType::kBytes) && isText(device->bytes));
      return isDevice ? Content::kLegacyTrace : Content::kPerfetto;
    }
    if (fields->is(3, WireType::kBytes)) return Content::kXSpace;
    if (!isMessage(outer.bytes, outer.isWhole())) return Content::kUnknown;
    const bool named = fields->is(1, WireType::kBytes) && isText(inner);
    return named ? Content::kStoredResult : Content::kPerfetto;
  }
  return {};
}

bool isLegacyEvent(std::string_view bytes) {
  for (WireReader fields(bytes); fields.next();) {
    if (fields->number <= 2 && fields->type != WireType::kVarint) return false;
    if (fields->is(3, WireType::kBytes) || fields->is(9, WireType::kVarint)) return true;
  }
  return false;
}

Content sniffProtobuf(std::string_view head) {
  Content guess = Content::kUnknown;
  for (WireReader fields(head); fields.next() && fields->type == WireType::kBytes;) {
    if (fields->number == 1) {
      if (const auto content = sniffFieldOne(*fields)) return *content;
    } else if (fields->number == 4 && !isText(fields->bytes) && isLegacyEvent(fields->bytes)) {
      return Content::kLegacyTrace;
    } else if (fields->number > 4 || !isText(fields->bytes) || !fields->isWhole()) {
      break;
    }
    // So far only empty planes, errors, warnings and host names.
    guess = Content::kXSpace;
  }
  if (guess == Content::kXSpace) return guess;
  const bool wellFormed = isMessage(head, head.size() < kSniffBytes);
  return wellFormed && !isText(head) ? Content::kStoredResult : Content::kUnknown;
}

}  // namespace

Content sniff(std::string_view head) {
  for (const Signature& signature : kSignatures) {
    if (head.substr(std::min(head.size(), signature.offset)).starts_with(signature.bytes)) {
      return signature.content;
    }
  }
  // Its first opcode gives its protocol.
  if (head.size() > 2 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5) return Content::kPickle;
  if (contains(head.substr(0, 64), "brain.Event:")) return Content::kEventsFile;
  if (startsWithWideAscii(head, 1)) return Content::kUtf16Little;
  if (startsWithWideAscii(head, 0)) return Content::kUtf16Big;

  const std::string_view unmarked = head.substr(head.starts_with("\xef\xbb\xbf") ? 3 : 0);
  const std::string_view text = trimmed(unmarked);
  if (text.empty()) return head.size() < kSniffBytes ? Content::kEmpty : Content::kJson;
  // A newline and a bracket could also be a tag and a length, but then a control byte follows.
  if (isText(text.substr(0, 2))) {
    if (text[0] == '{' || text[0] == '[') {
      return isStoredJson(text) ? Content::kStoredResult : Content::kJson;
    }
    if (text[0] == '<') return Content::kWebPage;
  }
  return isTextConverted(unmarked) ? Content::kTextConverted : sniffProtobuf(head);
}

}  // namespace tracelane
