#pragma once

// How writers name modules, scopes, lines of code and the pieces of a graph.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/dialects/fields.h"

namespace tracelane {

// "nn.Module: Linear_3" gives "Linear_3".
std::string_view moduleOfFrame(std::string_view frame);
// What the repeats of a module or a scope have in common: "Linear_3" gives "Linear", and
// "all_gather (layers.3)" gives "all_gather (layers)".
std::string classOfModule(std::string_view name);

// Empty for a frame of a library, unless it defines a model.
std::string_view ownCodeOfFrame(std::string_view frame);

// Whether a PyTorch op is one that programs call, and not autograd's or a compiler's wrapper.
bool isCalledOp(std::string_view name);

// Recorded input shapes without the empty ones of scalars, which differ between versions.
std::string tensorShapesOf(std::string_view recorded);

// The scopes in the name of a JAX or TensorFlow op. A gradient has those of its forward op.
struct OpScopes {
  std::vector<std::string> names;
  bool backward = false;
};
OpScopes readOpScopes(std::string_view opName);
// Whether a JAX op is part of a function that a gradient is taken of.
bool isDifferentiated(std::string_view opName);

// What a kernel of a graph's replay says about itself.
struct GraphKernel {
  // Outermost first.
  std::vector<std::string_view> modules;
  std::string_view label;
};
GraphKernel readGraphKernel(const Trace& trace, const Event& kernel);
// Rises with the order of the capture. 0 where it is not recorded.
uint32_t graphNodeOf(const Trace& trace, const Event& kernel);
// Only ROCm's launch calls name their kernel.
StringId kernelNameOfLaunch(const Trace& trace, const Event& launch);
// The most tokens that the graphs captured inside this annotation serve.
std::optional<int64_t> tokensOfCapture(std::string_view annotation);

bool isFillCall(std::string_view name);
bool isPageableCopy(std::string_view name);

}  // namespace tracelane
