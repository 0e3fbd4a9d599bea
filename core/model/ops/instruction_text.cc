#include "core/model/ops/instruction_text.h"

#include "core/base/numbers.h"
#include "core/hlo/hlo_cost.h"
#include "core/hlo/hlo_text.h"

namespace tracelane {

std::string expressionOf(const Trace& trace, const OpRow& instruction) {
  const OpOrigin& origin = instruction.origin;
  const std::string_view recorded = fullName(trace, instruction.example);
  if (recorded.starts_with('%')) return std::string(recorded);
  return origin.instruction != nullptr
             ? instructionText(*origin.program, *origin.instruction, HloDetail::kExpression)
             : "";
}

std::string sourceOf(const Trace& trace, const OpRow& instruction) {
  const HloInstruction* hlo = instruction.origin.instruction;
  if (hlo == nullptr || hlo->sourceFile.empty()) {
    return fieldOf(trace, instruction.example, Field::kSourceLine).toString();
  }
  return hlo->source();
}

std::string resultShapeOf(const Trace& trace, const OpRow& instruction) {
  const std::string expression = expressionOf(trace, instruction);
  std::string_view rest = expression;
  takePart(rest, " = ");
  const bool isTuple = rest.starts_with('(');
  std::string shape;
  // A layout, in braces, differs from device to device.
  bool inLayout = false;
  for (const char c : takePart(rest, isTuple ? ") " : " ")) {
    if (c == '{' || c == '}') inLayout = c == '{';
    if (!inLayout && c != '}') shape += c;
  }
  return isTuple ? shape + ')' : shape;
}

std::string_view categoryOf(const Trace& trace, const OpRow& instruction) {
  const std::string_view recorded = fieldOf(trace, instruction.example, Field::kHloCategory).text();
  if (!recorded.empty()) return recorded;
  if (instruction.origin.instruction != nullptr) return instruction.origin.instruction->opcode;
  std::string_view name = instruction.origin.hloName();
  return takePart(name, ".");
}

Precision precisionOf(const OpOrigin& instruction) {
  if (instruction.instruction == nullptr) return Precision::k16;
  const int bytes = factorElementBytes(*instruction.program, *instruction.instruction);
  if (bytes == 1) return Precision::k8;
  if (bytes == 2) return Precision::k16;
  return bytes == 8 ? Precision::k64 : Precision::k32;
}

std::string programIdOf(const OpRow& instruction) {
  std::string id;
  if (instruction.origin.programId) appendUnsigned(id, *instruction.origin.programId);
  return id;
}

}  // namespace tracelane
