#pragma once

#include <string_view>

#include "core/model/host_set.h"

namespace tracelane {

// What a profile lacks for a table or a tool, and how to record it. Empty where it has its data.
// Each is quick, since listing the tables asks all of them.

std::string_view missingNothing(HostSet& hostSet);
std::string_view missingSteps(HostSet& hostSet);
std::string_view missingOps(HostSet& hostSet);
std::string_view missingXlaOps(HostSet& hostSet);
std::string_view missingKernels(HostSet& hostSet);
std::string_view missingShapes(HostSet& hostSet);
std::string_view missingCosts(HostSet& hostSet);
std::string_view missingDeviceWork(HostSet& hostSet);
std::string_view missingModules(HostSet& hostSet);
std::string_view missingSources(HostSet& hostSet);
std::string_view missingCollectives(HostSet& hostSet);
std::string_view missingAllocations(HostSet& hostSet);
std::string_view missingMemory(HostSet& hostSet);
std::string_view missingPrograms(HostSet& hostSet);
std::string_view missingInput(HostSet& hostSet);
std::string_view missingIterators(HostSet& hostSet);

}  // namespace tracelane
