#pragma once

#include <functional>

#include "core/model/steps/membership.h"

namespace tracelane {

// XLA on a CPU starts a queued run of a program from the end of the one before, so its links put
// all runs in the step of the first. Where that has left steps without their runs, and there are as
// many runs as dispatches, the two pair up in order, and `move` gets the events of each run.
void matchQueuedRuns(const Trace& trace, const Roles& roles, const Membership& membership,
                     HostId host, const HostSteps& steps,
                     const std::function<void(EventId, StepIndex)>& move);

}  // namespace tracelane
