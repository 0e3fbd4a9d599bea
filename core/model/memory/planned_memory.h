#pragma once

#include <vector>

#include "core/model/memory/memory_map.h"
#include "core/model/programs/program_files.h"

namespace tracelane {

// A program's buffer assignment. A map has the program's label, and its space unless that is 0.
std::vector<MemoryMap> mapPlannedMemory(ProgramFile& file);

}  // namespace tracelane
