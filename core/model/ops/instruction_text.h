#pragma once

// What the tools print about an XLA instruction. Each is empty where the profile does not say.

#include <string>

#include "core/model/ops/op_table.h"

namespace tracelane {

std::string expressionOf(const Trace& trace, const OpRow& instruction);
// "file:line"
std::string sourceOf(const Trace& trace, const OpRow& instruction);
// In decimal, since it may pass 2^53.
std::string programIdOf(const OpRow& instruction);

}  // namespace tracelane
