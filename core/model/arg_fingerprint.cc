#include "core/model/arg_fingerprint.h"

#include <algorithm>

#include "core/base/names.h"

namespace tracelane {

ArgFingerprint::ArgFingerprint(const Trace& trace, std::string_view keys)
    : types_(&trace.types), firstField_(trace.types.size()) {
  while (!keys.empty()) keys_.push_back(trace.strings.find(takePart(keys, "|")));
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
