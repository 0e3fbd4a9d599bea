#pragma once

// What is done to a trace once all its hosts are in.

#include "core/store/trace.h"

namespace tracelane {

// Notes what is valid but would mislead: no events, no device events, overlong kernels.
void noteSuspiciousContent(Trace& trace);

}  // namespace tracelane
