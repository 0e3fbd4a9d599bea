#include "core/model/arg_fingerprint.h"

#include <algorithm>

#include "core/dialects/dialect.h"

namespace tracelane {

ArgFingerprint::ArgFingerprint(const Trace& trace, std::span<const Field> fields)
    : types_(&trace.types), firstField_(trace.types.size()) {
  for (const Field field : fields) {
    for (const FieldKey& key : keysOf(field)) keys_.push_back(trace.strings.find(key.key));
  }
}

void ArgFingerprint::learn(TypeId type) {
  firstField_[type] = static_cast<uint32_t>(fields_.size());
  for (const ArgField& field : (*types_)[type].fields) {
    if (!field.isConstant() &&
        std::find(keys_.begin(), keys_.end(), field.tag.key) != keys_.end()) {
      fields_.push_back(&field);
    }
  }
  fields_.push_back(nullptr);
}

}  // namespace tracelane
