#pragma once

#include <vector>

#include "core/import/load/loading_host.h"

namespace tracelane {

// Gives a host for each rank that a file holds. In a load of one range, where no host's own first
// event is known, each keeps the extent of the whole file.
std::vector<LoadingHost> splitIntoHosts(Trace& trace, LoadingHost file, bool isRange);

}  // namespace tracelane
