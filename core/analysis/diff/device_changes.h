#pragma once

#include <string>

#include "core/analysis/diff/diff.h"

namespace tracelane {

// Fills the diff's device time, families, shapes and modules from what a step of each run holds.
void compareOwners(const Breakdown& a, const Breakdown& b, bool onDevices, Diff& diff);

// Sentences on the change of device time and the family behind it, for runs whose kernels cannot be
// told by name.
std::string describeUnlikeDevices(const Diff& diff, const RunSummary& a, const RunSummary& b);
// A sentence on the family that changed most. Empty where none explains much of `wholeMs`.
std::string describeFamily(const Diff& diff, double wholeMs);

}  // namespace tracelane
