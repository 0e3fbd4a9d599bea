#pragma once

#include <string>
#include <vector>

#include "tests/core/support/random.h"

namespace tracelane {

// Clean entries of an event array, in mixed layouts and out of order: nested and overlapping
// slices, instants, ties, and a counter. The first is at time zero of the trace. Each has the
// argument "serial", its index.
std::vector<std::string> randomJsonEvents(Random& random, size_t count);

std::string jsonTraceOf(const std::vector<std::string>& events, std::string_view separator = ",\n");

}  // namespace tracelane
