#pragma once

// Which of a statement's constraints go to the source. SQLite still tests them all, so the source
// may give too many rows, but never too few.

#include <optional>
#include <span>
#include <string>

#include "core/sql/sqlite/schema.h"

namespace tracelane::sql {

// As xBestIndex.
int choosePlan(const TableSchema& table, sqlite3_index_info& info);

// Writes the body of kOpen, from what xFilter is given. False where no row can match.
bool writePlan(const TableSchema& table, const char* chosen, std::span<sqlite3_value*> values,
               std::string& body);

}  // namespace tracelane::sql
