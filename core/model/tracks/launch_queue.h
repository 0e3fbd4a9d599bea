#pragma once

#include "core/model/roles.h"

namespace tracelane {

// For each device, a counter of the work that has been launched and has not started. Near 0 the
// host limits.
void addLaunchQueues(Trace& trace, const Roles& roles, HostId host);

}  // namespace tracelane
