#include "core/sql/sqlite/planner.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace tracelane::sql {
namespace {

// Starting a scan costs about as much as reading this many rows.
constexpr double kRowsPerOpen = 20;
constexpr double kShareWithinBound = 1.0 / 16;

struct Pushed {
  uint32_t column;
  Test test;
};

// SQLite copies a plan as text, so each part is a printable byte: the order, the columns' bits in
// sixteen digits, and then a column and a test for each value.
constexpr char kZero = '0';
constexpr size_t kMaskDigits = 16;

std::optional<Test> testFor(const ColumnSchema& column, unsigned char op) {
  switch (op) {
    case SQLITE_INDEX_CONSTRAINT_EQ:
      return column.equalRows > 0 ? std::optional(Test::kEquals) : std::nullopt;
    case SQLITE_INDEX_CONSTRAINT_GE:
    case SQLITE_INDEX_CONSTRAINT_GT:
      return column.takesBounds ? std::optional(Test::kAtLeast) : std::nullopt;
    case SQLITE_INDEX_CONSTRAINT_LE:
    case SQLITE_INDEX_CONSTRAINT_LT:
      return column.takesBounds ? std::optional(Test::kAtMost) : std::nullopt;
    case SQLITE_INDEX_CONSTRAINT_LIKE:
    case SQLITE_INDEX_CONSTRAINT_GLOB:
      return column.takesPart ? std::optional(Test::kContains) : std::nullopt;
    default:
      return {};
  }
}

// Text that is in all that a pattern matches, whether it is LIKE's or GLOB's. SQLite reads bytes
// outside ASCII loosely, so they count as wildcards.
std::string_view longestLiteral(std::string_view pattern) {
  pattern = pattern.substr(0, pattern.find_first_of(std::string_view("[\0", 2)));
  std::string_view longest;
  for (size_t start = 0, end = 0; end <= pattern.size(); ++end) {
    if (end < pattern.size() && static_cast<unsigned char>(pattern[end]) < 0x80 &&
        std::strchr("%_*?", pattern[end]) == nullptr) {
      continue;
    }
    if (end - start > longest.size()) longest = pattern.substr(start, end - start);
    start = end + 1;
  }
  return longest;
}

// False where the value is of another type than the column: SQLite's own rules then decide.
bool appendCondition(const ColumnSchema& column, Pushed pushed, sqlite3_value* value,
                     std::string& body) {
  Condition condition{pushed.column, pushed.test, 0, 0};
  std::string_view text;
  const int type = sqlite3_value_type(value);
  if (column.unit == Unit::kText) {
    if (type != SQLITE_TEXT) return false;
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_value_text(value));
    if (bytes == nullptr) throw std::bad_alloc();
    text = {bytes, static_cast<size_t>(sqlite3_value_bytes(value))};
    if (pushed.test == Test::kContains) text = longestLiteral(text);
  } else if (type == SQLITE_TEXT) {
    // An id from an argument is often text. The value is in a register, and must stay as it is.
    sqlite3_value* copy = sqlite3_value_dup(value);
    const bool isNumber = copy != nullptr && sqlite3_value_numeric_type(copy) != SQLITE_TEXT;
    if (isNumber) condition.number = sqlite3_value_double(copy);
    sqlite3_value_free(copy);
    if (!isNumber) return false;
  } else {
    if (type == SQLITE_BLOB) return false;
    condition.number = sqlite3_value_double(value);
  }
  condition.textBytes = text.size();
  append(body, condition);
  body += text;
  return true;
}

}  // namespace

int choosePlan(const TableSchema& table, sqlite3_index_info& info) {
  Order order = Order::kNatural;
  if (info.nOrderBy == 1 && info.aOrderBy[0].iColumn >= 0) {
    // A GROUP BY borrows the direction of the ORDER BY after it, so both directions are common.
    const ColumnSchema& column = table.columns[info.aOrderBy[0].iColumn];
    const auto offered = info.aOrderBy[0].desc == 0 ? column.ascending : column.descending;
    info.orderByConsumed = offered ? 1 : 0;
    order = offered.value_or(order);
  }
  std::string chosen(1, static_cast<char>(kZero + static_cast<int>(order)));
  for (size_t i = 0; i < kMaskDigits; ++i)
    chosen += static_cast<char>(kZero + (info.colUsed >> 4 * i & 15));

  double rows = table.rows;
  double share = 1;
  int valueCount = 0;
  for (int i = 0; i < info.nConstraint; ++i) {
    const auto& constraint = info.aConstraint[i];
    const auto index = static_cast<size_t>(constraint.iColumn);
    if (constraint.usable == 0 || index >= table.columns.size()) continue;
    const ColumnSchema& column = table.columns[index];
    const std::optional<Test> test = testFor(column, constraint.op);
    if (!test || sqlite3_stricmp(sqlite3_vtab_collation(&info, i), "BINARY") != 0) continue;
    info.aConstraintUsage[i].argvIndex = ++valueCount;
    chosen += static_cast<char>(kZero + index);
    chosen += static_cast<char>(kZero + static_cast<int>(*test));
    if (test == Test::kEquals) rows = std::min(rows, column.equalRows);
    // A bound narrows the reading only where the store is sorted by it, as its equality shows.
    const bool isSorted = test != Test::kEquals && column.equalRows < kRowsPerOpen;
    share *= isSorted ? kShareWithinBound : 0.9;
  }
  info.estimatedRows = static_cast<sqlite3_int64>(std::ceil(rows * share));
  info.estimatedCost = kRowsPerOpen + rows * share;
  info.idxStr = sqlite3_mprintf("%s", chosen.c_str());
  info.needToFreeIdxStr = 1;
  return info.idxStr != nullptr ? SQLITE_OK : SQLITE_NOMEM;
}

bool writePlan(const TableSchema& table, const char* chosen, std::span<sqlite3_value*> values,
               std::string& body) {
  const auto takeDigit = [&] { return uint32_t{static_cast<uint8_t>(*chosen++ - kZero)}; };
  Plan plan{0, Order{takeDigit()}, 0};
  for (size_t i = 0; i < kMaskDigits; ++i) plan.columns |= uint64_t{takeDigit()} << 4 * i;
  body.resize(sizeof plan);
  for (sqlite3_value* value : values) {
    if (sqlite3_value_type(value) == SQLITE_NULL) return false;
    const Pushed pushed{takeDigit(), Test{takeDigit()}};
    if (appendCondition(table.columns[pushed.column], pushed, value, body)) ++plan.conditionCount;
  }
  store(body.data(), plan);
  return true;
}

}  // namespace tracelane::sql
