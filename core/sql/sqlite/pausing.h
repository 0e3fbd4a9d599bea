#pragma once

// scripts/build/sqlite.mjs lets the Wasm build's SQLite set a statement aside between two rows of
// any loop. A system's SQLite lacks that, so there a query pauses only between rows of its result.

#include "core/sql/sqlite/channel.h"

namespace tracelane::sql {

#ifdef TRACELANE_PAUSABLE_SQLITE
constexpr bool kSqliteCanPause = true;
#else
constexpr bool kSqliteCanPause = false;
#endif

// As sqlite3_step, but it gives SQLITE_BUSY when the source's time is up. Then call it again.
int stepUntilPause(sqlite3_stmt* statement, Channel& channel);

}  // namespace tracelane::sql
