#pragma once

// A compiled XLA program, indexed. Text points into the program.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/key_table.h"

namespace tracelane {

namespace proto::hlo {
class Instruction;
class Program;
}  // namespace proto::hlo

// A place in `HloProgram::instructions`.
using InstructionIndex = uint32_t;
constexpr InstructionIndex kNoInstruction = KeyTable::kAbsent;

struct HloInstruction {
  std::string_view name;
  std::string_view opcode;
  // The framework op that it came from.
  std::string_view opName;
  std::string_view opType;
  std::string_view sourceFile;
  uint64_t sourceLine = 0;

  // These are places in `HloProgram::computations`.
  uint32_t computation = 0;
  std::vector<uint32_t> called;
  // An operand that a damaged program lacks is kNoInstruction.
  std::vector<InstructionIndex> operands;
  std::vector<InstructionIndex> users;
  const proto::hlo::Instruction* message = nullptr;

  // "file:line", or empty.
  [[nodiscard]] std::string source() const;
};

struct HloComputation {
  std::string_view name;
  // Its instructions, in the order in which they run.
  InstructionIndex first = 0;
  InstructionIndex end = 0;
  InstructionIndex root = kNoInstruction;
  // The first that calls it.
  InstructionIndex caller = kNoInstruction;
  bool isEntry = false;
};

class HloProgram {
 public:
  // Takes what it can from damaged bytes.
  explicit HloProgram(std::string_view hloProto);
  HloProgram(const HloProgram&) = delete;
  HloProgram& operator=(const HloProgram&) = delete;
  ~HloProgram();

  [[nodiscard]] const proto::hlo::Program& message() const { return *message_; }
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::span<const HloInstruction> instructions() const { return instructions_; }
  // Callees first.
  [[nodiscard]] std::span<const HloComputation> computations() const { return computations_; }
  // Null for a program without computations.
  [[nodiscard]] const HloComputation* entry() const;

  [[nodiscard]] const HloInstruction* find(std::string_view name) const;
  [[nodiscard]] const HloInstruction* findById(int64_t id) const;
  [[nodiscard]] const HloComputation* findComputation(std::string_view name) const;
  [[nodiscard]] const HloInstruction* operand(const HloInstruction& of, size_t position) const;
  [[nodiscard]] InstructionIndex indexOf(const HloInstruction& instruction) const {
    return static_cast<InstructionIndex>(&instruction - instructions_.data());
  }
  // "file:line:function", innermost first.
  [[nodiscard]] std::vector<std::string> stackOf(const HloInstruction& instruction) const;

 private:
  void listInstructions();
  void linkInstructions();

  struct Storage;
  std::unique_ptr<Storage> storage_;
  const proto::hlo::Program* message_;
  std::vector<HloInstruction> instructions_;
  std::vector<HloComputation> computations_;
  KeyTable byName_;
  KeyTable byId_;
};

}  // namespace tracelane
