#include "core/dialects/fields.h"

#include "core/dialects/dialect.h"

namespace tracelane {

const ArgField* findField(const Trace& trace, TypeId type, Field field) {
  const EventType& fields = trace.types[type];
  if (fields.fields.empty()) return nullptr;
  for (const FieldKey& key : keysOf(field)) {
    if (const ArgField* found = fields.find(trace.strings.find(key.key), key.place)) return found;
  }
  return nullptr;
}

ArgValue fieldOf(const Trace& trace, const Event& event, Field field) {
  return trace.arg(event, findField(trace, event.type, field));
}

ArgValue fieldOf(const Trace& trace, const EventRef& event, Field field) {
  const ArgField* found = findField(trace, event.type, field);
  if (found == nullptr) return {};
  return trace.arg(found->isConstant() ? Event{.type = event.type} : trace.event(event.id), found);
}

ArgValue propertyOf(const Trace& trace, std::span<const RawArg> properties, Field field) {
  for (const FieldKey& key : keysOf(field)) {
    if (const ArgValue value = trace.property(properties, key.key)) return value;
  }
  return {};
}

std::string_view fullName(const Trace& trace, const EventRef& event) {
  const std::string_view name = fieldOf(trace, event, Field::kLongName).text();
  return name.empty() ? trace.name(event) : name;
}

}  // namespace tracelane
