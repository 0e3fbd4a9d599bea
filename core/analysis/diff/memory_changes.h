#pragma once

#include <string>

#include "core/analysis/diff/diff.h"
#include "core/model/host_set.h"

namespace tracelane {

// Fills the summary's lists of memory. It may pause.
void summariseMemory(HostSet& hostSet, RunSummary& summary);

// The summary of a diff that has no times.
std::string describeMemoryChange(const Diff& diff);

}  // namespace tracelane
