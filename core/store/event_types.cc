#include "core/store/event_types.h"

#include <utility>

namespace tracelane {

const ArgField* EventType::find(StringId key, ArgPlace place) const {
  for (size_t i = fields.size(); i-- > 0;) {
    if (fields[i].tag.key == key && fields[i].tag.place == place) return &fields[i];
  }
  return nullptr;
}

TypeId EventTypes::add(EventType type) {
  uint32_t offset = 0;
  for (ArgField& field : type.fields) {
    field.payloadOffset = offset;
    offset += bytesNeeded(field.lowMask);
  }
  payloadBytes_.push_back(offset);
  types_.push_back(std::move(type));
  return size() - 1;
}

void EventTypes::truncate(TypeId count) {
  types_.resize(count);
  payloadBytes_.resize(count);
}

uint32_t EventTypes::addTextTable(TextTable table) {
  textTables_.push_back(std::move(table));
  return static_cast<uint32_t>(textTables_.size() - 1);
}

RawArg EventTypes::read(TypeId id, const ArgField& field, const uint8_t* payload) const {
  RawArg arg{field.tag, field.bits(payload)};
  if (arg.tag.kind == ArgKind::kTextRef) {
    const TextTable& table = textTables_[types_[id].textTable];
    const auto found = table.find(arg.bits);
    arg.tag.kind = ArgKind::kText;
    arg.bits = found == table.end() ? kEmptyString : found->second;
  }
  return arg;
}

void EventTypes::readAll(TypeId id, const uint8_t* payload, std::vector<RawArg>& out) const {
  for (const ArgField& field : types_[id].fields) out.push_back(read(id, field, payload));
}

}  // namespace tracelane
