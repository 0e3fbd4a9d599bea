#pragma once

#include <string>

#include "proto/hlo.pb.h"

namespace tracelane {

// The value of a constant: a scalar or a short vector in full, and "{...}" for any other.
std::string literalText(const proto::hlo::Instruction& constant);

}  // namespace tracelane
