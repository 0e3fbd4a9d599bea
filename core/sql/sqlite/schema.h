#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/sql/sqlite/channel.h"
#include "core/tables/table.h"

namespace tracelane::sql {

struct ColumnSchema {
  std::string id;
  Unit unit;
  // The rows that an equality leaves, at a guess. Zero where the source has no use for conditions.
  double equalRows;
  bool takesBounds;
  bool takesPart;
  // What to ask of a scan, to get its rows sorted by this column.
  std::optional<Order> ascending;
  std::optional<Order> descending;
};

struct TableSchema {
  // Asks the source. A query describes only the tables that it names.
  void describe();
  // For sqlite3_declare_vtab.
  [[nodiscard]] std::string declaration() const;

  Channel* channel;
  // Which numbers of scans are in use, by all tables.
  std::vector<bool>* openScans;
  uint32_t place;
  std::string name;
  double rows = 0;
  std::vector<ColumnSchema> columns;
};

bool holdsWholeNumbers(Unit unit);
// A column's type carries its unit, so that the unit survives aliases and subqueries.
std::optional<Unit> unitOfDeclaredType(const char* type);

}  // namespace tracelane::sql
