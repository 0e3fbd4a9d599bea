#pragma once

// Writes the types of js/engine/types.ts that several replies hold.

#include <optional>

#include "core/base/json_writer.h"
#include "core/import/load/loader.h"

namespace tracelane::rpc {

// The members of an EventSummary, without its braces.
void writeSummaryFields(JsonWriter& out, const Trace& trace, EventId id);
// Null for no event.
void writeSummary(JsonWriter& out, const Trace& trace, std::optional<EventId> id);
void writeTrack(JsonWriter& out, const Trace& trace, const Track& track);
void writeInfo(JsonWriter& out, const LoadedTrace& loaded);

}  // namespace tracelane::rpc
