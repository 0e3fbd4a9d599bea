#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/tables/table.h"

namespace tracelane {

// Which rows of a table to keep, and in what order.
struct RowQuery {
  struct Equality {
    std::string column;
    // As `cellText` spells it.
    std::string text;
    bool operator==(const Equality&) const = default;
  };

  std::vector<Equality> where;
  // Each of its words must be in some cell of the row.
  std::string filter;
  // A column's id, or empty for the table's own order.
  std::string sort;
  bool descending = false;

  bool operator==(const RowQuery&) const = default;
};

// Some rows and columns of a table. It points into the table.
struct TablePage {
  // All of it.
  static TablePage of(const Table& table);

  std::vector<const Column*> columns;
  std::vector<uint32_t> rows;
};

// The answer to a query, kept so that each further page costs only its own rows.
class TableView {
 public:
  // Throws for an unknown column.
  TableView(const Table& table, RowQuery query);

  [[nodiscard]] const RowQuery& query() const { return query_; }
  // These two may pause, and go on where they stopped.
  size_t rowCount();
  // No ids stand for all columns.
  TablePage page(const std::vector<std::string>& columnIds, size_t offset, size_t limit);

 private:
  [[nodiscard]] bool keepsAll() const;
  [[nodiscard]] bool keeps(size_t row) const;
  double sortKey(size_t row);
  void rankTexts();
  void complete();

  const Table* table_;
  RowQuery query_;
  std::vector<const Column*> whereColumns_;
  std::vector<std::string> words_;
  const Column* sortColumn_ = nullptr;

  size_t nextRow_ = 0;
  bool isComplete_ = false;
  std::vector<uint32_t> rows_;
  // One for each of `rows_`. For text it is a number from `texts_`, until those are ranked.
  std::vector<double> keys_;
  std::unordered_map<std::string, uint32_t> texts_;
};

}  // namespace tracelane
