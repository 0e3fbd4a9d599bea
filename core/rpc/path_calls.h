#pragma once

#include "core/analysis/path/suggestions.h"
#include "core/base/json_writer.h"

namespace tracelane::rpc {

// The `Suggestion[]` of js/engine/path-types.ts.
void writeSuggestions(JsonWriter& out, const std::vector<Prediction>& suggestions);

}  // namespace tracelane::rpc
