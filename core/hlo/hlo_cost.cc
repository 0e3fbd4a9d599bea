#include "core/hlo/hlo_cost.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/hlo/hlo_shape.h"

namespace tracelane {
namespace {

std::optional<double> ownFlops(const HloProgram& program, const HloInstruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  const double outputs = elementCount(firstArray(instruction.message->shape()));
  if (isAnyOf(opcode,
              {"parameter", "constant", "bitcast", "bitcast-convert", "broadcast", "reshape",
               "transpose", "copy", "slice", "dynamic-slice", "dynamic-update-slice", "concatenate",
               "pad", "reverse", "gather", "iota", "tuple", "get-tuple-element"})) {
    return 0;
  }
  if (isAnyOf(opcode,
              {"custom-call", "fusion", "while", "conditional", "call", "sort", "fft", "scatter"}))
    return {};
  const bool convolution = opcode == "convolution";
  if (!convolution && !isAnyOf(opcode, {"dot", "reduce", "reduce-window"})) return outputs;

  const HloInstruction* input = program.operand(instruction, convolution ? 1 : 0);
  if (input == nullptr) return {};
  const HloShape& shape = input->message->shape();
  if (opcode.starts_with("reduce")) return elementCount(shape);
  const auto size = [&](int64_t axis) {
    const bool isKnown = axis >= 0 && axis < shape.dimensions_size();
    return isKnown ? std::max(1.0, static_cast<double>(shape.dimensions(static_cast<int>(axis))))
                   : 1;
  };
  if (convolution) {
    return 2 * outputs * elementCount(shape) /
           size(instruction.message->convolution_axes().kernel_output_feature());
  }
  double flops = 2 * outputs;
  for (const int64_t contracted : instruction.message->dot_axes().lhs_contracting())
    flops *= size(contracted);
  return flops;
}

// A fusion's body, or else the instruction alone.
std::span<const HloInstruction> partsOf(const HloProgram& program,
                                        const HloInstruction& instruction) {
  if (instruction.opcode != "fusion" || instruction.called.empty()) return {&instruction, 1};
  const HloComputation& body = program.computations()[instruction.called[0]];
  return program.instructions().subspan(body.first, body.end - body.first);
}

}  // namespace

std::optional<double> flopsOf(const HloProgram& program, const HloInstruction& instruction) {
  double sum = 0;
  for (const HloInstruction& part : partsOf(program, instruction)) {
    const std::optional<double> flops = ownFlops(program, part);
    if (!flops) return {};
    sum += *flops;
  }
  return sum;
}

int factorElementBytes(const HloProgram& program, const HloInstruction& instruction) {
  int bytes = 0;
  for (const HloInstruction& part : partsOf(program, instruction)) {
    const HloInstruction* factor =
        isAnyOf(part.opcode, {"dot", "convolution"}) ? program.operand(part, 0) : nullptr;
    if (factor != nullptr) bytes = std::max(bytes, elementTypeOf(factor->message->shape()).bytes);
  }
  return bytes;
}

double resultBytesOf(const HloInstruction& instruction) {
  return dataBytes(instruction.message->shape());
}

double bytesAccessedBy(const HloProgram& program, const HloInstruction& instruction) {
  double bytes = resultBytesOf(instruction);
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    if (const HloInstruction* input = program.operand(instruction, i))
      bytes += resultBytesOf(*input);
  }
  return bytes;
}

}  // namespace tracelane
