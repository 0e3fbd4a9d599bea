#pragma once

// Between the JSON of js/engine/types.ts and the core's types. Readers throw `invalid-argument`.

#include <optional>
#include <string_view>

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "core/query/scope.h"
#include "wasm/session.h"

namespace tracelane {

std::optional<double> optionalNumber(const JsonValue& parameters, std::string_view name);
double requiredNumber(const JsonValue& parameters, std::string_view name);
// A whole number from 0 to `most`. `name` is for the message.
uint32_t toIndex(const JsonValue& value, std::string_view name, uint32_t most = UINT32_MAX);
uint32_t requiredIndex(const JsonValue& parameters, std::string_view name);
const std::string& requiredText(const JsonValue& parameters, std::string_view name);
// From "startMs" and "endMs", either of which may be absent.
TimeRange readRange(const JsonValue& parameters);
Scope readScope(const JsonValue& parameters);

// The members of an EventSummary, without its braces.
void writeSummaryFields(JsonWriter& out, const Trace& trace, EventId id);
// Null for no event.
void writeSummary(JsonWriter& out, const Trace& trace, std::optional<EventId> id);
void writeTrack(JsonWriter& out, const Trace& trace, const Track& track);
void writeInfo(JsonWriter& out, Session& session);

}  // namespace tracelane
