#include "core/dialects/owner_names.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/dialects/meanings.h"

namespace tracelane {
namespace {

bool isNumber(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), isDigit);
}

// Takes JAX's "jvp(" and "transpose(" off what they hold, and splits at the slashes that are in no
// other brackets.
OpScopes splitScopes(std::string_view name) {
  OpScopes scopes{{std::string()}};
  std::vector<bool> isWrapper;
  size_t depth = 0;
  for (const char c : name) {
    std::string& part = scopes.names.back();
    if (c == '(' && isAnyOf(part, {"jvp", "transpose"})) {
      scopes.backward |= part == "transpose";
      isWrapper.push_back(true);
      part.clear();
      continue;
    }
    if (c == '(' || c == '[') {
      isWrapper.push_back(false);
      ++depth;
    } else if ((c == ')' || c == ']') && !isWrapper.empty()) {
      const bool closesWrapper = isWrapper.back();
      isWrapper.pop_back();
      if (closesWrapper) continue;
      --depth;
    }
    // A fused op has the names of all that it was made of.
    if (c == ';' && depth == 0) break;
    if (c == '/' && depth == 0) {
      scopes.names.emplace_back();
    } else {
      part += c;
    }
  }
  return scopes;
}

}  // namespace

std::string_view moduleOfFrame(std::string_view frame) {
  takePart(frame, ": ");
  return frame;
}

std::string classOfModule(std::string_view name) {
  std::string kept;
  for (size_t at = 0; at < name.size();) {
    size_t end = at + 1;
    while (end < name.size() && isDigit(name[end])) ++end;
    const bool isCounter = at > 0 && end > at + 1 && contains("_.-# ", name.substr(at, 1)) &&
                           (end == name.size() || contains(".)]", name.substr(end, 1)));
    if (!isCounter) kept += name.substr(at, end - at);
    at = end;
  }
  return kept;
}

std::string_view ownCodeOfFrame(std::string_view frame) {
  const bool definesModel =
      containsAny(frame, {"transformers/models/", "torchvision/models/", "timm/models/",
                          "diffusers/models/", "model_executor/models/", "srt/models/"});
  if (!definesModel && means(frame, Meaning::kLibraryFrame)) return {};
  return frame.starts_with('$') ? frame.substr(1) : frame;
}

bool isCalledOp(std::string_view name) {
  return contains(name, "::") && !startsWithAny(name, {"autograd::", "torch::"});
}

std::string tensorShapesOf(std::string_view recorded) {
  std::string shapes;
  for (const char c : recorded) {
    if (!isSpace(c)) shapes += c;
    if (shapes.ends_with(",[]")) shapes.resize(shapes.size() - 3);
  }
  return shapes == "[[]]" || shapes == "[]" ? "" : shapes;
}

OpScopes readOpScopes(std::string_view opName) {
  OpScopes scopes = splitScopes(opName);
  scopes.names.pop_back();
  std::erase_if(scopes.names, [&](const std::string& name) {
    const bool marksGradient = isAnyOf(withoutNumber(name, "_"), {"gradient_tape", "gradients"}) ||
                               (scopes.backward && name.ends_with("_grad"));
    scopes.backward |= marksGradient;
    return marksGradient || isAnyOf(name, {"", "jit(main)", "checkpoint", "rematted_computation"});
  });
  return scopes;
}

bool isDifferentiated(std::string_view opName) { return contains(opName, "jvp("); }

GraphKernel readGraphKernel(const Trace& trace, const Event& kernel) {
  GraphKernel described{.label = trace.arg(kernel, "name").text()};
  for (std::string_view rest = trace.arg(kernel, "module_fqn").text(); !rest.empty();) {
    const std::string_view part = takePart(rest, ".");
    if (isNumber(part) && !described.modules.empty()) {
      // "layers.3" is one module.
      std::string_view& list = described.modules.back();
      list = {list.data(), static_cast<size_t>(part.data() + part.size() - list.data())};
    } else if (!part.empty()) {
      described.modules.push_back(part);
    }
  }
  return described;
}

uint32_t graphNodeOf(const Trace& trace, const Event& kernel) {
  // Some writers keep the graph's id in the upper half.
  return static_cast<uint32_t>(trace.arg(kernel, "graph node id").integer().value_or(0));
}

StringId kernelNameOfLaunch(const Trace& trace, const Event& launch) {
  return trace.arg(launch, "kernel").textId();
}

std::optional<int64_t> tokensOfCapture(std::string_view annotation) {
  if (takePart(annotation, "_") != "capture") return {};
  return parseInteger(takePart(annotation, "_"));
}

bool isFillCall(std::string_view name) { return contains(name, "Memset"); }

bool isPageableCopy(std::string_view name) { return contains(name, "Pageable"); }

}  // namespace tracelane
