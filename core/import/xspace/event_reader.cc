#include "core/import/xspace/event_reader.h"

#include <array>
#include <bit>

#include "core/base/note_types.h"
#include "core/import/importers.h"

namespace tracelane {
namespace {

// Field numbers with their wire types, as single bytes.
constexpr uint8_t kEventTag = 0x22;
constexpr uint8_t kMetadataIdTag = 0x08;
constexpr uint8_t kOffsetTag = 0x10;
constexpr uint8_t kDurationTag = 0x18;
constexpr uint8_t kStatTag = 0x22;
constexpr uint8_t kDoubleTag = 0x11;
constexpr uint8_t kUintTag = 0x18;
constexpr uint8_t kIntTag = 0x20;
constexpr uint8_t kStringTag = 0x2a;
constexpr uint8_t kRefTag = 0x38;

constexpr size_t kMostFastStats = 64;
constexpr uint64_t kContinuationBits = 0x8080808080808080;

// Gathers the low seven bits of each byte.
inline uint64_t squeeze(uint64_t word) {
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  return (word & 0x000000000fffffff) | (word >> 32) << 28;
}

// Free of branches up to eight bytes. One of over ten bytes stops on a byte that is no valid tag.
[[gnu::always_inline]] inline uint64_t readVarint(const uint8_t*& at) {
  const auto word = load<uint64_t>(at);
  const uint64_t stops = ~word & kContinuationBits;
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
  if ((pair & 0x8080) == 0x8080) [[unlikely]]
    return readVarint(at);
  const uint32_t more = pair >> 7 & 1;
  at += 1 + more;
  return (pair & 0x7f) | (pair >> 1 & 0x3f80 & (0 - more));
}

}  // namespace

XEventReader::XEventReader(HostDraft& draft, PlaneNames& names)
    : draft_(&draft), names_(&names), encoder_(draft.types()), untimed_(draft.types()) {}

// Returns the stat's end, or null for anything unusual.
[[gnu::always_inline]] inline const uint8_t* XEventReader::readStat(const uint8_t* at,
                                                                    const uint8_t* eventEnd,
                                                                    RawArg& arg, uint64_t offset) {
  if (*at++ != kStatTag) return nullptr;
  const uint64_t size = *at < 0x80 ? *at++ : readShortVarint(at);
  if (static_cast<int64_t>(size) < 0 || static_cast<int64_t>(size) > eventEnd - at) return nullptr;
  const uint8_t* const end = at + size;
  uint64_t key = 0;
  if (*at == kMetadataIdTag) key = readShortVarint(++at);
  if (key >= PlaneNames::kSmallIds) return nullptr;

  const uint8_t tag = *at++;
  ArgKind kind = ArgKind::kDouble;
  if (tag == kIntTag || tag == kUintTag || tag == kRefTag) {
    kind = tag == kIntTag ? ArgKind::kInt : ArgKind::kUint;
    kind = tag == kRefTag ? ArgKind::kTextRef : kind;
    arg.bits = readVarint(at);
  } else if (tag == kDoubleTag) {
    arg.bits = load<uint64_t>(at);
    at += 8;
  } else if (tag == kStringTag) {
    const uint64_t length = readShortVarint(at);
    if (at > end || length != static_cast<uint64_t>(end - at)) return nullptr;
    kind = ArgKind::kText;
    arg.bits = internText(*draft_, {reinterpret_cast<const char*>(at), static_cast<size_t>(length)},
                          offset);
    at = end;
  } else {
    return nullptr;
  }
  // One wide store, since the encoder reads the tag as one word.
  store(&arg.tag, key | uint64_t{static_cast<uint16_t>(kind)} << 32);
  return at == end ? end : nullptr;
}

size_t XEventReader::takeRun(std::string_view bytes, uint64_t offset, TrackBuilder& track,
                             Clock& lineClock) {
  const auto* const begin = reinterpret_cast<const uint8_t*>(bytes.data());
  const uint8_t* const limit = begin + bytes.size();
  const uint8_t* next = begin;
  std::array<RawArg, kMostFastStats> args;  // NOLINT(*-member-init): written before it is read.
  Clock clock = lineClock;
  uint64_t count = 0;
  while (next < limit && *next == kEventTag) {
    const uint8_t* at = next + 1;
    const uint64_t size = *at < 0x80 ? *at++ : readShortVarint(at);
    if (at > limit || size > static_cast<uint64_t>(limit - at)) break;
    const uint8_t* const end = at + size;
    const uint64_t id = *at == kMetadataIdTag ? readShortVarint(++at) : 0;
    const uint64_t start = *at == kOffsetTag ? readVarint(++at) : 0;
    const uint64_t duration = *at == kDurationTag ? readVarint(++at) : 0;
    if (id >= PlaneNames::kSmallIds || (start | duration) >= static_cast<uint64_t>(kMaxSpan)) break;

    RawArg* arg = args.data();
    uint64_t shape = id;
    while (at != nullptr && at < end && arg != args.data() + args.size()) {
      arg->tag = {};
      at = readStat(at, end, *arg, offset + static_cast<size_t>(next - begin));
      shape = std::rotl(shape, 11) ^ load<uint64_t>(&arg++->tag);
    }
    if (at != end) break;

    if (clock.admit(static_cast<Picos>(start), static_cast<Picos>(start + duration))) {
      track.add(static_cast<Picos>(start), static_cast<Picos>(duration),
                {static_cast<StringId>(id)}, {args.data(), arg}, mixHash(0, shape ^ shape >> 29),
                encoder_);
    }
    ++count;
    next = end;
  }
  lineClock = clock;
  draft_->host.eventCount += count;
  return static_cast<size_t>(next - begin);
}

bool XEventReader::takeOne(std::string_view event, uint64_t offset, TrackBuilder& track,
                           Clock& clock) {
  if (!message_.ParseFromArray(event.data(), static_cast<int>(event.size()))) return false;
  ++draft_->host.eventCount;
  const EventHead head{names_->standIn(static_cast<uint64_t>(message_.metadata_id()))};
  std::vector<RawArg> args;
  for (const proto::XStat& stat : message_.stats()) args.push_back(names_->toArg(stat, offset));
  const auto addArg = [&](std::string_view key, int64_t value) {
    args.push_back({{names_->standInForKey(key), ArgKind::kInt}, static_cast<uint64_t>(value)});
  };

  const Picos start = message_.offset_ps();
  Picos duration = message_.duration_ps();
  if (message_.has_num_occurrences()) {
    draft_->notes.add(note::kAggregates, offset);
    addArg("num_occurrences", message_.num_occurrences());
    addArg("total_duration_ps", duration);
    untimed_.add(0, 0, head, args, encoder_);
    return true;
  }
  if (start <= -kMaxSpan || start >= kMaxSpan) {
    draft_->notes.add(note::kStrayTime, offset);
    addArg("original_offset_ps", start);
    addArg("original_duration_ps", duration);
    untimed_.add(0, 0, head, args, encoder_);
    return true;
  }
  if (duration < 0 || duration >= kMaxSpan) {
    draft_->notes.add(note::kBadDuration, offset);
    addArg("original_duration_ps", std::exchange(duration, 0));
  }
  if (clock.admit(start, start + duration)) track.add(start, duration, head, args, encoder_);
  return true;
}

}  // namespace tracelane
