#pragma once

// Tracks that Tracelane adds to a host. None is added where the file holds one of its kind.

#include <span>

#include "core/model/memory/memory_use.h"
#include "core/model/ops/op_origins.h"
#include "core/model/steps/step.h"

namespace tracelane {

void addStepTrack(Trace& trace, const Roles& roles, HostId host, const HostSteps& steps);
// XLA modules and ops, framework ops and name scopes, for each stream or thread that runs them.
void addOpTracks(Trace& trace, const Roles& roles, HostId host, OpOrigins& origins);
void addMemoryTracks(Trace& trace, std::span<const Allocator> allocators);

}  // namespace tracelane
