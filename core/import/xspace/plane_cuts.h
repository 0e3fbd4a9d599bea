#pragma once

#include "core/import/file_part.h"

namespace tracelane {

// Runs of whole planes, which share nothing. The file's first plane is in none.
std::vector<PartPlan> cutBetweenPlanes(RandomFile& file, std::span<const uint64_t> nearBytes);

}  // namespace tracelane
