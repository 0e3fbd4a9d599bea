#pragma once

#include <memory>

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "core/base/time_slice.h"
#include "core/sql/wire.h"

namespace tracelane::sql {

// One statement, from its text to its answer.
class Query {
 public:
  Query() = default;
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  virtual ~Query() = default;

  // Goes on from where it last paused, and at last writes the answer.
  // Throws Paused, or an Error.
  virtual void run(JsonWriter& out) = 0;
};

// `parameters` are those of the call "sql" in js/engine/calls.ts. core/sql/sqlite defines this. In
// the engine's Wasm module, wasm/sql_bridge.cc stands in for it.
std::unique_ptr<Query> startQuery(const JsonValue& parameters, Source& source);

}  // namespace tracelane::sql
