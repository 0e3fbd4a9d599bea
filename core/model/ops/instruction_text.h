#pragma once

// What the tools print about an XLA instruction. Each is empty where the profile does not say.

#include <string>

#include "core/dialects/torch_cost.h"
#include "core/model/ops/op_table.h"

namespace tracelane {

std::string expressionOf(const Trace& trace, const OpRow& instruction);
// "file:line"
std::string sourceOf(const Trace& trace, const OpRow& instruction);
// As in "f32[8,64]".
std::string resultShapeOf(const Trace& trace, const OpRow& instruction);
// As the profile records it, else the opcode, else the name's stem.
std::string_view categoryOf(const Trace& trace, const OpRow& instruction);
// Of its product's factors. Other arithmetic is rated at 32 bits.
Precision precisionOf(const OpOrigin& instruction);
// In decimal, since it may pass 2^53.
std::string programIdOf(const OpRow& instruction);

}  // namespace tracelane
