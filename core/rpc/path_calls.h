#pragma once

#include "core/analysis/path/what_if.h"
#include "core/base/json_writer.h"

namespace tracelane::rpc {

// The `Suggestion[]` of js/engine/path-types.ts.
void writeSuggestions(JsonWriter& out, const Suggestions& suggestions);

}  // namespace tracelane::rpc
