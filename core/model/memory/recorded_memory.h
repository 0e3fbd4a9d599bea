#pragma once

#include "core/model/memory/memory_map.h"
#include "core/model/run_model.h"

namespace tracelane {

// An allocator of a trace or of a snapshot. It may pause, before it has done any work of its own.
MemoryMap mapRecordedMemory(RunModel& model, HostId host, const Allocator& allocator);

}  // namespace tracelane
