#pragma once

#include "core/store/trace.h"

namespace tracelane {

// Notes a profile that launches clearly more kernels than its devices recorded.
void noteLostKernels(Trace& trace);
// Whether any event is a call that launches a kernel.
bool launchesKernels(const Trace& trace);

}  // namespace tracelane
