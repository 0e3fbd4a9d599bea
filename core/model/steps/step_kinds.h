#pragma once

#include "core/model/steps/membership.h"

namespace tracelane {

// Sets each step's kind: its marker's, with the work that recurs in only some steps by design, such
// as an optimizer in every fourth. A stall or a checkpoint makes no kind, however often it comes.
void setStepKinds(Trace& trace, const Roles& roles, const Membership& membership, HostId host,
                  HostSteps& steps);

}  // namespace tracelane
