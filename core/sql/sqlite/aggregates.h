#pragma once

#include <sqlite3.h>

namespace tracelane::sql {

// Adds median, percentile, percentile_cont, percentile_disc and stddev. All work over windows too.
void addAggregates(sqlite3* database);

}  // namespace tracelane::sql
