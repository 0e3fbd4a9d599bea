#pragma once

#include <vector>

#include "core/import/load/host_assembly.h"

namespace tracelane {

// A file of programs is no host. This moves all of them into the first other file or, with none,
// into one. Programs that the others hold already are left out.
void shareProgramFiles(const Trace& trace, std::vector<ReadFile>& files);

}  // namespace tracelane
