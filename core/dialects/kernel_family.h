#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tracelane {

// What a piece of work does, in words that are the same on every device.
enum class KernelFamily : uint8_t {
  kOther,
  kProduct,
  kConvolution,
  kAttention,
  kNormalisation,
  kSoftmax,
  kElementwise,
  kReduction,
  kIndexing,
  kSort,
  kCollective,
  kCopy,
};

constexpr auto kKernelFamilyNames = std::to_array<std::string_view>(
    {"other", "product", "convolution", "attention", "normalisation", "softmax", "elementwise",
     "reduction", "indexing", "sort", "collective", "copy"});

constexpr std::string_view familyName(KernelFamily family) {
  return kKernelFamilyNames[static_cast<size_t>(family)];
}

// The families whose time goes into matrix products.
constexpr bool multipliesMatrices(KernelFamily family) {
  return family == KernelFamily::kProduct || family == KernelFamily::kConvolution ||
         family == KernelFamily::kAttention;
}

// Each by its name alone. Collectives and transfers are known by better evidence than that.
KernelFamily familyOfKernelName(std::string_view name);
KernelFamily familyOfOp(std::string_view opType);
// An XLA opcode or category, and the type of the framework op that it came from.
KernelFamily familyOfInstruction(std::string_view category, std::string_view opType);

// Weighs what a kernel's name says against what its op does.
KernelFamily familyOfKernel(KernelFamily byName, KernelFamily byOp);

// Whether a product's kernel is named as one of 32-bit floats, without tensor cores.
bool namesPlainFloatKernel(std::string_view name);

}  // namespace tracelane
