#pragma once

#include "core/sql/source/indexes.h"
#include "core/sql/source/scan.h"

namespace tracelane::sql {

// Reads any typed table. Equalities go through a hash index.
std::unique_ptr<Scan> scanOfTable(Indexes& indexes, std::shared_ptr<IndexedTable> table);

}  // namespace tracelane::sql
