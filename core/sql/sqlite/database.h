#pragma once

#include <deque>
#include <memory>

#include "core/sql/sqlite/schema.h"

namespace tracelane::sql {

// An empty database that can read the source's tables, and do nothing else.
class Database {
 public:
  explicit Database(Channel& channel);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  // Only those that a statement has named have their columns.
  [[nodiscard]] const std::deque<TableSchema>& tables() const { return tables_; }

 private:
  std::vector<bool> openScans_;
  std::deque<TableSchema> tables_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

}  // namespace tracelane::sql
