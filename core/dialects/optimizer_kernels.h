#pragma once

#include <string_view>

namespace tracelane {

// Whether a kernel's name alone says that it is part of an update of the weights.
bool namesOptimizerKernel(std::string_view name);

}  // namespace tracelane
