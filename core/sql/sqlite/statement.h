#pragma once

#include "core/sql/sqlite/database.h"

namespace tracelane::sql {

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

// Compiles a query and binds its parameters, from an array or an object. It is null where SQLite
// refused, and has said why. Throws for all but one statement that only reads.
Statement prepareStatement(const Database& database, const std::string& query,
                           const JsonValue& parameters);

}  // namespace tracelane::sql
