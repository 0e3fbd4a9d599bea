#include "core/dialects/allocation_stacks.h"

#include <algorithm>
#include <array>

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/dialects/dialect.h"
#include "core/dialects/owner_names.h"

namespace tracelane {
namespace {

constexpr std::string_view kAutogradPrefix = "autograd::";
constexpr size_t kLongestPartBytes = 300;

// What stands between a prefix and the next of some characters.
std::string_view between(std::string_view text, std::string_view prefix, std::string_view ends) {
  if (!text.starts_with(prefix)) return {};
  text.remove_prefix(prefix.size());
  return text.substr(0, std::min(text.find_first_of(ends), kLongestPartBytes));
}

std::string describeNativeFrame(std::string_view name) {
  if (const std::string_view op = between(name, "at::_ops::", ":");
      !op.empty() && contains(name, "::call(")) {
    // An overload's name follows the op's, as in "mul_Tensor".
    size_t end = 1;
    while (end < op.size() && !isUpper(op[end])) ++end;
    std::string_view bare = op.substr(0, end < op.size() ? end - 1 : end);
    for (const std::string_view overload :
         {"_dtype_layout", "_dtype", "_memory_format", "_dim", "_out"}) {
      if (bare.ends_with(overload)) bare.remove_suffix(overload.size());
    }
    return "aten::" + std::string(bare);
  }
  std::string_view node = between(name, "torch::autograd::generated::", ":");
  if (!contains(name, "::apply(") || contains(node, "(")) node = {};
  if (name.starts_with("torch::autograd::AccumulateGrad::apply")) node = "AccumulateGrad";
  if (name.starts_with("torch::autograd::Engine::evaluate_function")) node = "engine";
  return node.empty() ? "" : std::string(kAutogradPrefix) + std::string(node);
}

Phase phaseOfFrame(std::string_view place, std::string_view function) {
  if (contains(place, "torch/autograd/") && containsAny(function, {"backward", "grad"}))
    return Phase::kBackward;
  if (containsAny(place, {"torch/optim/", "optimizer", "/optim.py"}) && function != "<module>")
    return Phase::kOptimizer;
  if (isAnyOf(function, {"forward", "_call_impl"})) return Phase::kForward;
  const bool makesWeights =
      contains(place, "torch/nn/") &&
      isAnyOf(function, {"_apply", "__init__", "reset_parameters", "load_state_dict"});
  return makesWeights ? Phase::kModelSetUp : Phase::kUnknown;
}

}  // namespace

std::string_view nameOf(BlockRole role) {
  constexpr std::array<std::string_view, kBlockRoleCount> kNames = {
      "unknown", "constant", "parameter",  "optimizer state", "input",
      "output",  "gradient", "activation", "temporary"};
  return kNames[static_cast<size_t>(role)];
}

BlockRole roleOfCategory(std::string_view category) {
  std::string words = foldCase(category);
  std::replace(words.begin(), words.end(), '_', ' ');
  for (uint8_t role = 0; role < kBlockRoleCount; ++role) {
    if (nameOf(BlockRole{role}) == words) return BlockRole{role};
  }
  return BlockRole::kUnknown;
}

BlockRole roleOfArgument(std::string_view name) {
  const std::string words = spacedWords(name);
  if (containsAny(words, {" opt state ", " optimizer ", " optimiser ", " opt ", " momentum "}))
    return BlockRole::kOptimizerState;
  if (containsAny(words, {" grads ", " gradients "})) return BlockRole::kGradient;
  return containsAny(words, {" params ", " param ", " parameters ", " weights ", " model "})
             ? BlockRole::kParameter
             : BlockRole::kInput;
}

std::string describeFrame(std::string_view file, uint64_t line, std::string_view name) {
  file = file.substr(file.size() - std::min(file.size(), kLongestPartBytes));
  name = name.substr(0, kLongestPartBytes);
  const bool isNative =
      isAnyOf(file, {"", "??"}) ||
      endsWithAny(file, {".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".tcc", ".S"}) ||
      contains(file, ".so");
  if (isNative && !file.ends_with(".py")) return onOneLine(toValidUtf8(describeNativeFrame(name)));
  return onOneLine(
      toValidUtf8(std::string(file) + ':' + std::to_string(line) + ':' + std::string(name)));
}

StackFacts readStack(std::string_view stack) {
  StackFacts facts;
  if (!stack.empty()) facts.phase = Phase::kForward;
  Phase marked = Phase::kUnknown;
  bool isInnermostCall = true;
  while (!stack.empty()) {
    const std::string_view frame = takePart(stack, "\n");
    if (frame.starts_with("aten::")) {
      if (isInnermostCall) facts.op = frame;
      continue;
    }
    if (frame.starts_with(kAutogradPrefix)) {
      if (isInnermostCall && frame != "autograd::engine")
        facts.op = frame.substr(kAutogradPrefix.size());
      isInnermostCall = false;
      marked = std::max(marked, Phase::kBackward);
      continue;
    }
    isInnermostCall = false;
    const std::string_view function = lastPart(frame, ":");
    const std::string_view place =
        frame.substr(0, frame.size() - std::min(frame.size(), function.size() + 1));
    marked = std::max(marked, phaseOfFrame(place, function));
    if (ownCodeOfFrame(place).empty()) continue;
    if (facts.source.empty()) facts.source = place;
    if (function == "forward") facts.forwardCalls.push_back(lastPart(place, "/"));
  }
  std::reverse(facts.forwardCalls.begin(), facts.forwardCalls.end());
  if (marked != Phase::kUnknown) facts.phase = marked;
  return facts;
}

Phase phaseOfScope(std::string_view name) {
  const Name words(name);
  if ((traitsOfName(words) & trait::kOptimizer) != 0) return Phase::kOptimizer;
  return words.means(Meaning::kBackwardPass) ? Phase::kBackward : Phase::kUnknown;
}

}  // namespace tracelane
