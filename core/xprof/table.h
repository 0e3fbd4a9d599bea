#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "core/store/track.h"

namespace tracelane {

// A table that leaves as a Google Charts DataTable, or as CSV.
class Table {
 public:
  // One line for each column: "id|Label" for numbers, "id|Label|s" for text, "id|Label|b" for
  // flags.
  Table(std::string_view title, std::string_view columns);
  Table& addColumns(std::string_view columns);

  // Starts a row. The event leads from it to the timeline.
  Table& row(EventId event = kNoEvent);
  // A number that is not finite is unknown.
  Table& number(double value);
  Table& numbers(std::initializer_list<double> values);
  Table& text(std::string_view value);
  Table& flag(bool value);

  Table& property(std::string_view key, std::string_view value);
  Table& property(std::string_view key, double value, int decimals, std::string_view unit = {});

  [[nodiscard]] size_t rowCount() const { return events_.size(); }
  void writeJson(JsonWriter& out) const;
  [[nodiscard]] std::string csv() const;

 private:
  struct Column {
    std::string_view id;
    std::string_view label;
    char type;
  };
  // Text lies in `texts_`, from `textStart` on.
  struct Cell {
    double number;
    size_t textStart;
    size_t textBytes;
  };

  [[nodiscard]] std::string_view textOf(const Cell& cell) const;

  std::vector<Column> columns_;
  std::vector<EventId> events_;
  std::vector<Cell> cells_;
  std::string texts_;
  // Keys and values in turn.
  std::vector<std::string> properties_;
};

// Twelve significant digits are more than any measurement has, and much quicker to print.
double tidy(double value);

}  // namespace tracelane
