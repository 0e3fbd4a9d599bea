#pragma once

#include <span>
#include <string>

#include "core/store/trace.h"

namespace tracelane {

// The JSON of base/host_list.h. Empty where the file says all there is without it.
std::string hostListOf(const Trace& trace, std::span<const HostId> hosts);

}  // namespace tracelane
