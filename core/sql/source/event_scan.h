#pragma once

#include "core/sql/source/indexes.h"
#include "core/sql/source/scan.h"

namespace tracelane::sql {

// Reads the table `events` straight from the store, in the order of ids or of names. With a step's
// name or number, it has that step's events alone.
std::unique_ptr<Scan> scanOfEvents(Indexes& indexes, std::string step);

}  // namespace tracelane::sql
