#include "core/import/perfetto/sequence.h"

#include "core/import/importers.h"

namespace tracelane {
namespace {

std::optional<Interned> tableOf(uint32_t field) {
  switch (field) {
    case 1:
      return Interned::kCategory;
    case 2:
      return Interned::kEventName;
    case 3:
      return Interned::kArgName;
    case 4:
      return Interned::kSourceLocation;
    case 24:
      return Interned::kGpuName;
    case 29:
      return Interned::kArgText;
    case 1000:
      return Interned::kKernelName;
    case 1001:
      return Interned::kKernelArgName;
    default:
      return {};
  }
}

}  // namespace

void Sequence::readInterned(std::string_view message, HostDraft& draft, uint64_t offset) {
  for (WireReader tables(message); tables.next();) {
    const std::optional<Interned> table = tableOf(tables->number);
    if (!table) continue;
    uint64_t id = 0;
    std::string name;
    for (WireReader fields(tables->bytes); fields.next();) {
      if (fields->number == 1) id = fields->value;
      // A kernel's name is followed by its demangled form.
      if (fields->number == 2 ||
          (fields->number == 3 && table == Interned::kKernelName && !fields->bytes.empty()))
        name = fields->bytes;
      if (fields->number == 4 && table == Interned::kSourceLocation)
        name += ':' + std::to_string(fields->value);
    }
    const uint64_t key = pairKey(static_cast<uint64_t>(*table), id);
    if (texts.slot(key) == nullptr) texts.add(key, kEmptyString);
    *texts.slot(key) = internText(draft, name, offset);
  }
}

void Sequence::readDefaults(std::string_view message) {
  clockId = TraceClocks::kBootTime;
  counterTracks = {};
  for (WireReader fields(message); fields.next();) {
    if (fields->number == 58) clockId = fields->value;
    if (fields->number != 11) continue;
    for (WireReader ofEvents(fields->bytes); ofEvents.next();) {
      if (ofEvents->number == 11) track = ofEvents->value;
      if (ofEvents->number == 31) appendNumbers(*ofEvents, WireType::kVarint, counterTracks[0]);
      if (ofEvents->number == 45) appendNumbers(*ofEvents, WireType::kVarint, counterTracks[1]);
    }
  }
}

void appendNumbers(const WireField& field, WireType itemType, std::vector<uint64_t>& numbers) {
  if (field.type != WireType::kBytes) return numbers.push_back(field.value);
  if (itemType == WireType::kFixed64) {
    for (size_t at = 0; at + 8 <= field.bytes.size(); at += 8)
      numbers.push_back(load<uint64_t>(field.bytes.data() + at));
    return;
  }
  unsigned shift = 0;
  for (const char byte : field.bytes) {
    if (shift == 0) numbers.push_back(0);
    if (shift < 64) numbers.back() |= static_cast<uint64_t>(byte & 0x7f) << shift;
    shift = (byte & 0x80) != 0 ? std::min(shift + 7, 64U) : 0;
  }
}

}  // namespace tracelane
