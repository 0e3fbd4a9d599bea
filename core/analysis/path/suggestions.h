#pragma once

#include <vector>

#include "core/analysis/path/what_if.h"

namespace tracelane {

// The changes that would gain most in a typical step, the best first. It may pause.
std::vector<Prediction> suggestChanges(HostSet& allHosts);

}  // namespace tracelane
