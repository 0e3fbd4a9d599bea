#pragma once

#include "core/model/steps/membership.h"

namespace tracelane {

// Sets each step's reach, window and period.
//
// A step's window opens with its marker or, where a device is still busy with earlier steps, once
// that device turns to it. So the windows follow whichever limits, the host or the device.
void setStepWindows(const Trace& trace, const Roles& roles, const Membership& membership,
                    HostId host, HostSteps& steps);

}  // namespace tracelane
