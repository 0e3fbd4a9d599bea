#pragma once

#include <sqlite3.h>

#include <deque>
#include <string>
#include <vector>

#include "core/base/json_writer.h"
#include "core/tables/table_view.h"

namespace tracelane::sql {

// The rows that a statement has given. A column's cells may be of any mix of types.
class Result {
 public:
  explicit Result(sqlite3_stmt* statement);
  // The table points at it.
  Result(const Result&) = delete;
  Result& operator=(const Result&) = delete;

  void addRow(sqlite3_stmt* statement);
  [[nodiscard]] size_t rowCount() const { return rowCount_; }
  [[nodiscard]] size_t sizeBytes() const { return values_.size() * sizeof(Value) + textBytes_; }

  // For sorting and CSV, once all rows are there. A column with any text is all text here.
  const Table& table();
  // The rest need that to have been called.
  void writeColumns(JsonWriter& out) const;
  void writeRow(JsonWriter& out, size_t row) const;

 private:
  struct Value {
    // SQLITE_INTEGER and so on. A blob is kept as text, in hexadecimal.
    int type = SQLITE_NULL;
    uint32_t textBytes = 0;
    union {
      int64_t integer;
      double real;
      const char* text;
    };
  };

  struct Heading {
    std::string id;
    Unit unit;
    bool hasText = false;
    bool hasNumber = false;
    // One that a double would round.
    bool hasLongInteger = false;
  };

  Value keepText(std::string_view text);
  [[nodiscard]] const Value& at(size_t row, size_t column) const {
    return values_[row * headings_.size() + column];
  }
  [[nodiscard]] Cell numberCell(size_t row, size_t column) const;
  [[nodiscard]] Cell textCell(size_t row, size_t column) const;

  std::vector<Heading> headings_;
  std::deque<Value> values_;
  std::deque<std::string> textSlabs_;
  size_t textBytes_ = 0;
  size_t rowCount_ = 0;
  // The same columns, read as numbers.
  std::vector<Column> numbers_;
  Table table_;
};

}  // namespace tracelane::sql
