#pragma once

#include <string_view>

#include "core/hlo/hlo_cost.h"
#include "core/hlo/hlo_graph.h"
#include "core/hlo/hlo_text.h"
#include "core/model/memory/memory_chart.h"
#include "core/model/memory/planned_memory.h"
#include "core/xprof/memory_viewer.h"

namespace tracelane {

// Parses an HloProto, and asks all that a user can. Gives how many instructions it has.
inline size_t fuzzHlo(std::string_view bytes) {
  constexpr size_t kInstructionsPerGraph = 16;
  ProgramFile file("program", bytes);
  const HloProgram& program = file.parsed();
  for (const HloLine line : linesOf(program)) lineText(program, line, HloDetail::kFull);
  for (const HloInstruction& instruction : program.instructions()) {
    flopsOf(program, instruction);
    bytesAccessedBy(program, instruction);
    const InstructionIndex index = program.indexOf(instruction);
    if (index % kInstructionsPerGraph == 0) graphAround(program, {&instruction, 3, {index}, true});
  }
  for (const MemoryMap& map : mapPlannedMemory(file)) chartOf(map, 0, map.momentCount(), 7);
  JsonWriter out;
  writeMemoryViewer(out, program, 0);
  return program.instructions().size();
}

}  // namespace tracelane
