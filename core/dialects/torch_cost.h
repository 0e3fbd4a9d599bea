#pragma once

#include <optional>
#include <string_view>

#include "core/base/numbers.h"
#include "core/dialects/fields.h"
#include "core/store/trace.h"

namespace tracelane {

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
