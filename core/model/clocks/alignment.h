#pragma once

// Ways to place hosts on the shared timeline. Each gives clocks for `RunModel::setClocks`.

#include <optional>
#include <string_view>
#include <vector>

#include "core/model/run_model.h"

namespace tracelane {

using Clocks = std::vector<HostClock>;

Clocks currentClocks(const Trace& trace);
// Moves hosts so that their collectives end together. None where no two hosts' collectives match.
std::optional<Clocks> clocksByCollectives(RunModel& model);
// Moves the hosts that have the step, given by name or number, so that it starts together on them.
// Throws where no host has it.
Clocks clocksByStep(RunModel& model, std::string_view step);

}  // namespace tracelane
