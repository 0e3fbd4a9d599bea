#pragma once

// What the analyses need of a compiled XLA program. Text points into the serialized HloProto.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/key_table.h"

namespace tracelane {

struct HloInstruction {
  std::string_view name;
  std::string_view opcode;
  // The framework op that it came from.
  std::string_view opName;
  std::string_view opType;
  std::string_view sourceFile;
  uint64_t sourceLine = 0;

  uint64_t stackFrame = 0;
  std::string_view shape;
  std::string_view dotDimensions;
  std::string_view convolutionDimensions;
  uint32_t computation = 0;
  std::vector<uint64_t> operands;
  std::vector<uint64_t> calledComputations;
};

class HloProgram {
 public:
  // Takes what it can from damaged bytes.
  explicit HloProgram(std::string_view hloProto);

  [[nodiscard]] const HloInstruction* find(std::string_view name) const;
  // As in "%dot.1 = f32[8,64] dot(%a, %b)".
  [[nodiscard]] std::string expression(const HloInstruction& instruction) const;
  // For one run, from the shapes. Unknown for a call into a library, and for control flow.
  [[nodiscard]] std::optional<double> flops(const HloInstruction& instruction) const;
  // The operands' and the result's sizes.
  [[nodiscard]] double bytesAccessed(const HloInstruction& instruction) const;
  // The size of an element of the factors of its product or convolution, also inside a fusion. 0
  // where it has none.
  [[nodiscard]] int factorElementBytes(const HloInstruction& instruction) const;

  [[nodiscard]] static double resultBytes(const HloInstruction& instruction);

 private:
  struct Span {
    uint32_t from;
    uint32_t to;
  };

  void readComputation(std::string_view message);
  void resolveSources(std::string_view stackFrameIndex);
  [[nodiscard]] const HloInstruction* operand(const HloInstruction& of, size_t position) const;
  [[nodiscard]] std::optional<double> ownFlops(const HloInstruction& instruction) const;

  std::vector<HloInstruction> instructions_;
  std::vector<Span> computations_;
  KeyTable byName_;
  KeyTable byId_;
  KeyTable computationById_;
};

}  // namespace tracelane
