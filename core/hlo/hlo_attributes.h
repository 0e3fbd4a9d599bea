#pragma once

#include <string>

#include "core/hlo/hlo_program.h"
#include "core/hlo/hlo_shape.h"

namespace tracelane {

// What follows an instruction's operands, as in ", dimensions={0}, to_apply=%add".
std::string attributesText(const HloProgram& program, const HloInstruction& instruction);

std::string shardingText(const proto::hlo::Sharding& sharding);

}  // namespace tracelane
