#pragma once

// What a device's stream says about steps, where no host code does.

#include "core/model/steps/step_evidence.h"

namespace tracelane {

// The first kernel after each update of the weights, found by the optimizer's kernels. Fewer than
// three mean that there is no such loop.
Occurrences kernelsAfterUpdates(const Trace& trace, const Roles& roles, const Track& stream);

// Whether nearly all of the stream's compute comes after these turns, which then only prepare for
// it.
bool isPrelude(const Trace& trace, const Roles& roles, const Track& stream,
               const Occurrences& turns);

}  // namespace tracelane
