#pragma once

// Questions about one event and those around it.

#include <optional>

#include "core/store/trace.h"

namespace tracelane {

std::optional<EventId> parentOf(const Trace& trace, EventId id);
// Its duration, less the time that its children cover.
Picos selfTimeOf(const Trace& trace, EventId id);
// The event `steps` further along its row.
std::optional<EventId> neighbourOf(const Trace& trace, EventId id, int steps);
// The event of a displayed row that covers a time or lies nearest to it, within the tolerance.
std::optional<EventId> eventAt(const Trace& trace, const Track& track, uint32_t row, Picos time,
                               Picos tolerance);

}  // namespace tracelane
