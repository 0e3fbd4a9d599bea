#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/base/numbers.h"
#include "core/dialects/fields.h"
#include "core/store/trace.h"

namespace tracelane {

// kTensorFloat32 is 32-bit floats on tensor cores, which round them to fewer bits.
enum class Precision : uint8_t { k4, k8, k16, kTensorFloat32, k32, k64 };
constexpr size_t kPrecisionCount = 6;
constexpr std::array<std::string_view, kPrecisionCount> kPrecisionNames = {"fp4",  "fp8",  "fp16",
                                                                           "tf32", "fp32", "fp64"};

constexpr int bitsOf(Precision precision) {
  constexpr std::array<int, kPrecisionCount> kBits = {4, 8, 16, 32, 32, 64};
  return kBits[static_cast<size_t>(precision)];
}

// Of an op with these input types, as a JSON list. Never kTensorFloat32, which only its kernels
// show.
Precision torchPrecision(std::string_view inputTypes);

struct OpCost {
  double flops;
  // Each operand read once and the result written once.
  double bytes;
};

// Of one call of a PyTorch matrix product, convolution or attention op, from its recorded shapes.
// `caller` is the op around it, if any.
std::optional<OpCost> torchOpCost(const Trace& trace, const EventRef& op, const EventRef* caller);

// Of an op's first input, from its recorded shape and type.
double firstInputBytes(const Trace& trace, const EventRef& op);
// The size of an element of a type as PyTorch spells it, such as "c10::BFloat16" or "Float".
double torchElementBytes(std::string_view type);

}  // namespace tracelane
