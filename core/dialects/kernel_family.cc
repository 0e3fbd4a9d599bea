#include "core/dialects/kernel_family.h"

#include <string>

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/dialects/meanings.h"

namespace tracelane {
namespace {

using enum KernelFamily;

// In lower case and without separators, so that "LayerNorm" and "layer_norm" are one spelling.
std::string squeezed(std::string_view name) {
  // Template arguments run to kilobytes, and the later ones name only types.
  constexpr size_t kTellingBytes = 240;
  std::string text = foldCase(name.substr(0, kTellingBytes));
  std::erase_if(text, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return text;
}

bool namesNormalisation(std::string_view text) {
  return containsAny(text, {"layernorm", "rmsnorm", "batchnorm", "groupnorm", "instancenorm",
                            "bnfw", "bnbw", "gammabeta", "rowwisemoments", "lnfwd", "lnbwd"});
}

// What the names of ops and of kernels have in common.
KernelFamily familyOfWords(std::string_view text) {
  if (containsAny(text, {"attention", "attn", "fmha", "flashfwd", "flashbwd", "flashmla", "sdpa",
                         "::mha", "pagedkvcachekernel", "scaleddotproduct"}))
    return kAttention;
  if (containsAny(text,
                  {"convol", "conv1d", "conv2d", "conv3d", "convgeneral", "convtranspose",
                   "naiveconv", "groupedconv", "wgrad", "dgrad", "fprop", "winograd", "scudnn",
                   "implicitgemm", "igemmfwd", "igemmbwd", "igemmwrw", "sp3asmconv"}))
    return kConvolution;
  if (containsAny(text, {"gemm", "gemv", "matmul", "nvjet", "splitkreduce", "marlin", "scaledmm"}))
    return kProduct;
  if (namesNormalisation(text)) return kNormalisation;
  if (containsAny(text, {"softmax", "crossentropy"})) return kSoftmax;
  if (containsAny(text, {"sort", "topk"})) return kSort;
  if (containsAny(text, {"rotary", "actandmul", "siluandmul", "geluandmul"})) return kElementwise;
  if (containsAny(text, {"reshapeandcache", "storekvcache"})) return kCopy;
  return kOther;
}

// Inductor's names list every op that was fused or only read from, so the prefix says more.
KernelFamily familyOfGeneratedKernel(std::string_view text) {
  if (startsWithAny(text, {"tritonpoi", "tritonfor", "cppfused"})) return kElementwise;
  if (text.starts_with("tritontem")) return contains(text, "attention") ? kAttention : kProduct;
  if (!startsWithAny(text, {"tritonred", "tritonper"})) return kOther;
  if (namesNormalisation(text)) return kNormalisation;
  return contains(text, "softmax") ? kSoftmax : kReduction;
}

// Without its namespace, and without what marks a gradient, a variant in place or a batch.
std::string bareOp(std::string_view opType) {
  std::string text = squeezed(lastPart(opType, "::"));
  if (text.starts_with("foreach")) text.erase(0, std::string_view("foreach").size());
  for (const std::string_view suffix : {"v2", "backward", "grad"}) {
    if (text.ends_with(suffix)) text.resize(text.size() - suffix.size());
  }
  return text;
}

}  // namespace

KernelFamily familyOfKernelName(std::string_view name) {
  const std::string text = squeezed(name);
  if (const KernelFamily family = familyOfGeneratedKernel(text); family != kOther) return family;
  if (startsWithAny(
          text, {"memcpy", "memset", "copydevice", "copyhost", "amdrocclrcopy", "amdrocclrfill"}))
    return kCopy;
  if (startsWithAny(text, {"cijk", "bmm", "fusedmoekernel"})) return kProduct;
  if (const KernelFamily family = familyOfWords(text); family != kOther) return family;
  if (containsAny(text, {"directcopy", "copykernel", "catarray", "transpose", "nchwtonhwc",
                         "nhwctonchw", "concat", "permute", "subtensorop"}))
    return kCopy;
  if (containsAny(text, {"embedding", "indexselect", "indexelementwise", "indexing", "indexput",
                         "indexfunc", "gather", "scatter"}))
    return kIndexing;
  if (containsAny(text, {"elementwise", "multitensorapply", "eigenmetakernel", "dropout", "foreach",
                         "philox", "quantize"}))
    return kElementwise;
  if (text.starts_with("loop") && contains(text, "fusion") && !contains(text, "reduce"))
    return kElementwise;
  if (containsAny(text, {"reduce", "reduction", "pool", "scan"})) return kReduction;
  return kOther;
}

KernelFamily familyOfOp(std::string_view opType) {
  const std::string whole = squeezed(opType);
  if (const KernelFamily family = familyOfGeneratedKernel(whole); family != kOther) return family;
  if (const KernelFamily family = familyOfWords(whole); family != kOther) return family;
  const std::string op = bareOp(opType);
  if (isAnyOf(op, {"mm", "bmm", "addmm", "baddbmm", "addbmm", "addmmactivation", "mv", "addmv",
                   "intmm", "groupedmm", "scaledgroupedmm", "linear", "einsum", "dot", "dotgeneral",
                   "raggeddot"}))
    return kProduct;
  if (isAnyOf(op, {"copy",
                   "copystart",
                   "copydone",
                   "to",
                   "tocopy",
                   "clone",
                   "contiguous",
                   "cat",
                   "stack",
                   "concat",
                   "concatenate",
                   "transpose",
                   "pad",
                   "constantpadnd",
                   "slice",
                   "stridedslice",
                   "dynamicslice",
                   "dynamicupdateslice",
                   "dataformatting",
                   "tile"}))
    return kCopy;
  if (startsWithAny(op, {"index", "embedding", "gather", "scatter", "resourcegather", "take"}))
    return kIndexing;
  if (startsWithAny(op, {"reduce", "argm", "cum"}) || contains(op, "pool") ||
      isAnyOf(op, {"sum", "mean", "amax", "amin", "all", "any", "prod", "var", "std", "norm",
                   "linalgvectornorm"}))
    return kReduction;
  if (startsWithAny(op, {"resourceapply", "fusedadam", "fusedsgd", "clamp", "maskedfill"}) ||
      isAnyOf(op, {"add",      "addn",     "sub",     "mul",       "div",     "realdiv",
                   "neg",      "pow",      "sqrt",    "rsqrt",     "square",  "exp",
                   "log",      "abs",      "relu",    "gelu",      "silu",    "sigmoid",
                   "tanh",     "where",    "select",  "fill",      "zero",    "threshold",
                   "lerp",     "addcmul",  "addcdiv", "biasadd",   "cast",    "dropout",
                   "eq",       "ne",       "lt",      "gt",        "convert", "convertelementtype",
                   "multiply", "subtract", "divide",  "broadcast", "maximum"}))
    return kElementwise;
  return kOther;
}

KernelFamily familyOfInstruction(std::string_view category, std::string_view opType) {
  const KernelFamily byOp = familyOfOp(opType);
  // A TPU runs every product as a convolution.
  if (startsWithAny(category, {"convolution", "output fusion"}))
    return multipliesMatrices(byOp) ? byOp : kProduct;
  if (startsWithAny(category, {"loop", "non-fusion elementwise"}))
    return byOp == kOther || multipliesMatrices(byOp) ? kElementwise : byOp;
  if (startsWithAny(category, {"input_reduce", "input fusion"})) return kReduction;
  const KernelFamily own = familyOfOp(category);
  return own == kOther || (own == kProduct && multipliesMatrices(byOp)) ? byOp : own;
}

KernelFamily familyOfKernel(KernelFamily byName, KernelFamily byOp) {
  // Each library splits these two into other products, transposes and reductions.
  if (byOp == kAttention || byOp == kConvolution || byName == kOther) return byOp;
  // One elementwise template serves copies, lookups and much else.
  return byName == kElementwise && byOp != kOther && byOp != kProduct ? byOp : byName;
}

bool namesPlainFloatKernel(std::string_view name) {
  if (means(name, Meaning::kTensorCoreKernel) || means(name, Meaning::kSixteenBitKernel))
    return false;
  return containsAny(name, {"sgemm", "scudnn", "_f32f32_f32f32", "engine<float"}) &&
         !contains(name, "double");
}

}  // namespace tracelane
