#pragma once

// What one run of an instruction takes, from its shapes.

#include <optional>

#include "core/hlo/hlo_program.h"

namespace tracelane {

// Unknown for a call into a library, and for control flow.
std::optional<double> flopsOf(const HloProgram& program, const HloInstruction& instruction);
// The operands' and the result's sizes.
double bytesAccessedBy(const HloProgram& program, const HloInstruction& instruction);
double resultBytesOf(const HloInstruction& instruction);
// The size of an element of the factors of its product or convolution, also inside a fusion. 0
// where it has none.
int factorElementBytes(const HloProgram& program, const HloInstruction& instruction);

}  // namespace tracelane
