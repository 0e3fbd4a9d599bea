#pragma once

// Programs in the notation that XLA prints.

#include <string>
#include <vector>

#include "core/hlo/hlo_program.h"

namespace tracelane {

// "f32[8,64]"
std::string shapeText(const HloInstruction& instruction);
// "{1,0:T(8,128)}", or empty.
std::string layoutText(const HloInstruction& instruction);
// "{devices=[2,1]<=[2]}", or empty.
std::string shardingText(const HloInstruction& instruction);
std::string_view backendConfig(const HloInstruction& instruction);

enum class HloDetail : uint8_t {
  // "%dot.1 = f32[8,64] dot(%a, %b)"
  kExpression,
  // With layouts and attributes.
  kPlain,
  // With the framework op and the backend's settings too.
  kFull,
};

std::string instructionText(const HloProgram& program, const HloInstruction& instruction,
                            HloDetail detail);

// One line of a program's text.
struct HloLine {
  enum class Kind : uint8_t { kModule, kBlank, kOpening, kInstruction, kClosing };

  Kind kind;
  // Of the instruction, or of the computation that opens.
  uint32_t index = 0;
};

std::vector<HloLine> linesOf(const HloProgram& program);
std::string lineText(const HloProgram& program, HloLine line, HloDetail detail);

}  // namespace tracelane
