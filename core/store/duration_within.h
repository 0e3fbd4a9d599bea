#pragma once

#include "core/store/row.h"

namespace tracelane {

// The total duration of a row's events that start in [from, to), in the track's own clock.
//
// `hint` affects speed only: the search starts where the last one ended, and so is short for a
// caller whose times mostly rise.
Picos durationWithin(const Row& row, Picos from, Picos to, size_t& hint);

}  // namespace tracelane
