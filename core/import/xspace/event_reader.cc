#include "core/import/xspace/event_reader.h"

#include <array>
#include <bit>

#include "core/base/note_types.h"
#include "core/import/importers.h"
#include "core/import/xspace/varints.h"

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

}  // namespace

XEventReader::XEventReader(HostDraft& draft, PlaneNames& names)
    : draft_(&draft), names_(&names), encoder_(draft.types()), untimed_(draft.types()) {}

size_t XEventReader::takeRun(std::string_view bytes, uint64_t offset, TrackBuilder& track,
                             Clock& clock) {
  const auto* const begin = reinterpret_cast<const uint8_t*>(bytes.data());
  const uint8_t* const limit = begin + bytes.size();
  offsetOfAddressZero_ = offset - reinterpret_cast<uintptr_t>(begin);
  const uint8_t* next = begin;
  uint32_t count = 0;
  for (; next < limit && *next == kEventTag; ++count) {
    const uint8_t* at = next + 1;
    const uint64_t size = *at < 0x80 ? *at++ : readShortVarint(at);
    if (at > limit || size > static_cast<uint64_t>(limit - at)) break;
    const uint8_t* const end = at + size;
    const uint64_t id = *at == kMetadataIdTag ? readShortVarint(++at) : 0;
    const auto start = static_cast<Picos>(*at == kOffsetTag ? readVarint(++at) : 0);
    const auto duration = static_cast<Picos>(*at == kDurationTag ? readVarint(++at) : 0);
    if (at > end || static_cast<uint64_t>(start | duration) >= kMaxSpan) break;

    const StatLayout* layout = layouts_.find(id, at, static_cast<size_t>(end - at));
    if (layout == nullptr || !layout->hasOnlyVarints) [[unlikely]] {
      if (!takeSlowly({id, start, duration, {at, end}}, layout, track, clock)) break;
    } else if (clock.admit(start, start + duration)) {
      uint8_t* payload = track.addBlank(start, duration, layout->type, layout->payloadBytes);
      // With nothing varying, one spare value costs less than a branch that is hard to predict.
      const StatLayout::Varying* varying = layout->varying.data();
      const StatLayout::Varying* const last = varying + layout->varyingCount;
      do {
        const uint8_t* value = at + varying->offset;
        store(payload + varying->payloadOffset, readVarint(value));
      } while (++varying < last);
    }
    next = end;
  }
  draft_->host.eventCount += count;
  return static_cast<size_t>(next - begin);
}

[[gnu::noinline]] bool XEventReader::takeSlowly(const WireEvent& event, const StatLayout* layout,
                                                TrackBuilder& track, Clock& clock) {
  // Outside a partial load, even its text is not kept. One at zero may be an aggregate.
  if (event.start != 0 && !clock.admit(event.start, event.start + event.duration)) return true;
  if (layout != nullptr && takeByLayout(event, *layout, track, clock)) return true;
  if (event.metadataId >= PlaneNames::kSmallIds) return false;
  // NOLINTBEGIN(*-member-init): each is written before it is read.
  std::array<RawArg, kMostFastStats> args;
  std::array<ValuePlace, kMostFastStats> places;
  // NOLINTEND(*-member-init)
  const uint8_t* const end = event.stats.data() + event.stats.size();
  size_t count = 0;
  uint64_t shape = event.metadataId;
  for (const uint8_t* at = event.stats.data(); at != end; ++count) {
    const uint8_t* value = nullptr;
    at = count < kMostFastStats ? readStat(at, end, args[count], value) : nullptr;
    if (at == nullptr) return false;
    places[count] = {static_cast<uint32_t>(value - event.stats.data()),
                     static_cast<uint32_t>(at - value)};
    shape = std::rotl(shape, 11) ^ load<uint64_t>(&args[count].tag);
  }
  if (!clock.admit(event.start, event.start + event.duration)) return true;
  const TypeId type =
      track.add(event.start, event.duration, {static_cast<StringId>(event.metadataId)},
                {args.data(), count}, mixHash(0, shape ^ shape >> 29), encoder_);
  layouts_.learn(event.metadataId, event.stats, {places.data(), count}, type, draft_->types());
  return true;
}

// For a layout with doubles or text. False where a text's id does not fit the layout's type.
[[gnu::always_inline]] inline bool XEventReader::takeByLayout(const WireEvent& event,
                                                              const StatLayout& layout,
                                                              TrackBuilder& track, Clock& clock) {
  const ArgField* fields = draft_->types()[layout.type].fields.data();
  std::array<uint8_t, 8 * (StatLayout::kMostVarying + 1)> payload{};
  for (const StatLayout::Varying& varying : std::span(layout.varying).first(layout.varyingCount)) {
    const ArgField& field = fields[varying.fieldIndex];
    const uint8_t* value = event.stats.data() + varying.offset;
    auto bits = load<uint64_t>(value);
    if (field.tag.kind == ArgKind::kText) {
      bits = readText(value, varying.sizeBytes);
      if ((bits & ~field.lowMask) != field.highBits) return false;
    } else if (field.tag.kind != ArgKind::kDouble) {
      bits = readVarint(value);
    }
    store(&payload[varying.payloadOffset], bits);
  }
  if (clock.admit(event.start, event.start + event.duration)) {
    track.addPacked(event.start, event.duration, layout.type, payload.data());
  }
  return true;
}

// Returns the stat's end, or null for anything unusual.
[[gnu::always_inline]] inline const uint8_t* XEventReader::readStat(const uint8_t* at,
                                                                    const uint8_t* eventEnd,
                                                                    RawArg& arg,
                                                                    const uint8_t*& value) {
  if (*at++ != kStatTag) return nullptr;
  const uint64_t size = *at < 0x80 ? *at++ : readShortVarint(at);
  if (static_cast<int64_t>(size) < 0 || static_cast<int64_t>(size) > eventEnd - at) return nullptr;
  const uint8_t* const end = at + size;
  uint64_t key = 0;
  if (*at == kMetadataIdTag) key = readShortVarint(++at);
  if (key >= PlaneNames::kSmallIds) return nullptr;

  const uint8_t tag = *at++;
  value = at;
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
    value = std::exchange(at, end);
    arg.bits = readText(value, static_cast<size_t>(length));
  } else {
    return nullptr;
  }
  // One wide store, since the encoder reads the tag as one word.
  store(&arg.tag, key | uint64_t{static_cast<uint16_t>(kind)} << 32);
  return at == end ? end : nullptr;
}

StringId XEventReader::readText(const uint8_t* at, size_t sizeBytes) {
  return internText(*draft_, {reinterpret_cast<const char*>(at), sizeBytes},
                    offsetOfAddressZero_ + reinterpret_cast<uintptr_t>(at));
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
