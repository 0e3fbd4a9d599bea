#pragma once

#include "core/sql/sqlite/schema.h"

namespace tracelane::sql {

// Makes the table known by its name. It must outlive the database.
void addVirtualTable(sqlite3* database, TableSchema& table);

}  // namespace tracelane::sql
