#pragma once

#include "core/base/json_writer.h"
#include "core/hlo/hlo_program.h"

namespace tracelane {

// One memory space of a program, as XProf's memory viewer takes it.
void writeMemoryViewer(JsonWriter& out, const HloProgram& program, int64_t memorySpace);

}  // namespace tracelane
