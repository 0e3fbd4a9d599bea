#pragma once

#include "core/import/file_part.h"

namespace tracelane {

// Parts that seem to start at an event. Only reading all before one can show that it does.
std::vector<PartPlan> cutBetweenEvents(RandomFile& file, std::span<const uint64_t> nearBytes);

}  // namespace tracelane
