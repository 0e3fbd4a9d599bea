#pragma once

// What the call stack of an allocation in a PyTorch snapshot says.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tracelane {

// The part of a training step that a block was allocated in.
enum class Phase : uint8_t { kUnknown, kModelSetUp, kForward, kBackward, kOptimizer };

// What a block is for.
enum class BlockRole : uint8_t {
  kUnknown,
  kConstant,
  kParameter,
  kOptimizerState,
  kInput,
  kOutput,
  kGradient,
  kActivation,
  kTemporary,
};
constexpr size_t kBlockRoleCount = 9;

// "optimizer state"
std::string_view nameOf(BlockRole role);
// From the category that a converted profile states.
BlockRole roleOfCategory(std::string_view category);
// From the name of a compiled function's argument, such as "state.opt_state[0].mu".
BlockRole roleOfArgument(std::string_view name);

// One line of a stack's text: "file:line:name" for Python, and the op or the autograd node for C++.
// Empty for any other frame of C++.
std::string describeFrame(std::string_view file, uint64_t line, std::string_view name);

struct StackFacts {
  // The op as the program called it.
  std::string_view op;
  // The innermost line of the program's own code, as "file:line".
  std::string_view source;
  // The lines of the `forward` methods around it, outermost first.
  std::vector<std::string_view> forwardCalls;
  Phase phase = Phase::kUnknown;
};

// From such lines, innermost first.
StackFacts readStack(std::string_view stack);

// The phase that a module's or an annotation's name stands for, if any.
Phase phaseOfScope(std::string_view name);

}  // namespace tracelane
