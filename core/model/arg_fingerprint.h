#pragma once

#include <string_view>
#include <vector>

#include "core/dialects/fields.h"
#include "core/store/trace.h"

namespace tracelane {

// Gives one key to the events of a type that agree in some arguments, so that slow work on those
// arguments is done once for all of them.
class ArgFingerprint {
 public:
  ArgFingerprint(const Trace& trace, std::span<const Field> fields);

  // True where all events of the type are alike.
  bool isUniform(TypeId type) { return fieldsOf(type)[0] == nullptr; }

  uint64_t key(const Event& event) {
    uint64_t key = mixHash(0, event.type);
    for (const ArgField* const* field = fieldsOf(event.type); *field != nullptr; ++field) {
      key = mixHash(key, argBits(event, **field));
    }
    return key;
  }

 private:
  const ArgField* const* fieldsOf(TypeId type) {
    if (firstField_[type] == 0) learn(type);
    return &fields_[firstField_[type]];
  }
  void learn(TypeId type);

  const EventTypes* types_;
  std::vector<StringId> keys_;
  // Indexes `fields_`, where each type's varying fields end with a null. 0 until it is learnt.
  std::vector<uint32_t> firstField_;
  std::vector<const ArgField*> fields_{nullptr};
};

}  // namespace tracelane
