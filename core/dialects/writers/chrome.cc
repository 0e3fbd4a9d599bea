// The members that Chrome's JSON format gives to arrows.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::chrome() {
  Dialect dialect;
  dialect.fields = {
      {Field::kBindId, "bind_id", trait::kOtherFlow, ArgPlace::kOuter},
      {Field::kFlowIn, "flow_in", 0, ArgPlace::kOuter},
      {Field::kFlowOut, "flow_out", 0, ArgPlace::kOuter},
      {Field::kArrowId, "id", 0, ArgPlace::kOuter},
      {Field::kArrowId, "id2", 0, ArgPlace::kOuter},
      {Field::kArrowBinding, "bp", 0, ArgPlace::kOuter},
  };
  return dialect;
}

}  // namespace tracelane
