#include "core/sql/sqlite/database.h"

#include <array>

#include "core/sql/sqlite/aggregates.h"
#include "core/sql/sqlite/scratch_files.h"
#include "core/sql/sqlite/virtual_table.h"

namespace tracelane::sql {
namespace {

// No single operation can pause, so these keep each one short.
constexpr int kMostValueBytes = 16 << 20;
constexpr int kMostQueryBytes = 1 << 20;
constexpr int kMostPatternBytes = 2000;

int authorize(void*, int action, const char* table, const char* function, const char*,
              const char*) {
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
      return SQLITE_OK;
    case SQLITE_FUNCTION:
      // A system's SQLite has these, and the Wasm build does not.
      return sqlite3_stricmp(function, "load_extension") == 0 ||
                     sqlite3_stricmp(function, "fts3_tokenizer") == 0
                 ? SQLITE_DENY
                 : SQLITE_OK;
    case SQLITE_UPDATE:
      // Declaring a virtual table's columns compiles such an update, which is never run.
      return sqlite3_stricmp(table, "sqlite_master") == 0 ? SQLITE_IGNORE : SQLITE_DENY;
    default:
      return SQLITE_DENY;
  }
}

}  // namespace

Database::Database(Channel& channel) {
  sqlite3* database = nullptr;
  const int status =
      sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READONLY, scratchFileSystem());
  handle_.reset(database);
  if (status != SQLITE_OK) throw std::bad_alloc();

  sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit(database, SQLITE_LIMIT_LENGTH, kMostValueBytes);
  sqlite3_limit(database, SQLITE_LIMIT_SQL_LENGTH, kMostQueryBytes);
  sqlite3_limit(database, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, kMostPatternBytes);
  // Otherwise a misspelt column in double quotes would pass as text.
  sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  std::array<const char*, 3> keptModules = {"json_each", "json_tree", nullptr};
  sqlite3_drop_modules(database, keptModules.data());

  addAggregates(database);
  const JsonValue names = channel.askForJson({Verb::kListTables});
  for (const JsonValue& name : names.items) {
    const auto place = static_cast<uint32_t>(tables_.size());
    addVirtualTable(database,
                    tables_.emplace_back(TableSchema{&channel, &openScans_, place, name.text}));
  }
  sqlite3_set_authorizer(database, authorize, nullptr);
}

}  // namespace tracelane::sql
