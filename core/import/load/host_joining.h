#pragma once

#include <vector>

#include "core/import/load/loading_host.h"

namespace tracelane {

// Makes one host of the recordings of each process, on their true times.
std::vector<LoadingHost> joinRecordings(const EventTypes& types, std::vector<LoadingHost> hosts);

}  // namespace tracelane
