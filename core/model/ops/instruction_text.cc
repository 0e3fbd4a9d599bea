#include "core/model/ops/instruction_text.h"

#include "core/base/numbers.h"

namespace tracelane {

std::string expressionOf(const Trace& trace, const OpRow& instruction) {
  const OpOrigin& origin = instruction.origin;
  const std::string_view recorded = fullName(trace, instruction.example);
  if (recorded.starts_with('%')) return std::string(recorded);
  return origin.instruction != nullptr ? origin.program->expression(*origin.instruction) : "";
}

std::string sourceOf(const Trace& trace, const OpRow& instruction) {
  const HloInstruction* hlo = instruction.origin.instruction;
  if (hlo == nullptr || hlo->sourceFile.empty()) {
    return fieldOf(trace, instruction.example, Field::kSourceLine).toString();
  }
  std::string source(hlo->sourceFile);
  appendUnsigned(source += ':', hlo->sourceLine);
  return source;
}

std::string programIdOf(const OpRow& instruction) {
  std::string id;
  if (instruction.origin.programId) appendUnsigned(id, *instruction.origin.programId);
  return id;
}

}  // namespace tracelane
