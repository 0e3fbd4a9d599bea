#pragma once

// The public names of the store's enumerators, as replies and tables spell them.

#include "core/store/trace.h"

namespace tracelane {

const char* nameOf(ClockMethod method);
const char* nameOf(ProcessKind kind);
const char* nameOf(TrackKind kind);

}  // namespace tracelane
