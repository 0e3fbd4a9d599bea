#pragma once

#include <vector>

#include "core/store/trace.h"

namespace tracelane {

// For each of some equal parts of the trace, the mean share of it that threads and streams are
// busy. It is for an overview strip: short events are spread evenly over their block, within about
// a part.
std::vector<double> busyShares(const Trace& trace, uint32_t partCount);

}  // namespace tracelane
