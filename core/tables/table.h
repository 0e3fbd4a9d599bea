#pragma once

#include <cassert>
#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/numbers.h"
#include "core/base/time.h"

namespace tracelane {

// js/engine/table-types.ts says what each is.
enum class Unit : uint8_t {
  kText,
  kFlag,
  kId,
  kEvent,
  kCount,
  kMs,
  kBytes,
  kPercent,
  kFlops,
  kFlopsPerSecond,
  kBytesPerSecond,
  kFlopsPerByte,
  kTokensPerSecond,
  // The label says what it is. Only for the shapes of other products.
  kNumber,
};

std::string_view unitName(Unit unit);

// One value. Its column's unit says whether to read the text or the number.
class Cell {
 public:
  // The text must outlive the table.
  explicit Cell(std::string_view text) : view_(text) {}
  explicit Cell(const char* text) : view_(text) {}
  explicit Cell(std::string text) : owned_(std::move(text)) {}
  explicit Cell(double number) : number_(number) {}
  explicit Cell(std::integral auto number) : number_(static_cast<double>(number)) {}
  template <class T>
  explicit Cell(const std::optional<T>& maybe)
      : number_(maybe ? static_cast<double>(*maybe) : kUnknown) {}

  [[nodiscard]] std::string_view text() const { return owned_.empty() ? view_ : owned_; }
  // Not finite where it is unknown.
  [[nodiscard]] double number() const { return number_; }

 private:
  double number_ = kUnknown;
  std::string_view view_;
  std::string owned_;
};

struct Column {
  std::string_view id;
  std::string_view label;
  Unit unit;
  std::function<Cell(size_t row)> read;
  // Left out of a first look at the table.
  bool isDetail = false;

  void detail() { isDetail = true; }
};

// Cells are worked out as they are read, so a page of a long table costs only its rows.
struct Table {
  size_t rowCount = 0;
  std::vector<Column> columns;
  std::vector<std::string> notes;
  // Keeps alive what the columns read.
  std::shared_ptr<const void> rows;
};

// Declares each column on one line. A value is a member of the row, or a function of it.
template <class Row>
class TableBuilder {
 public:
  explicit TableBuilder(std::vector<Row> rows) {
    auto kept = std::make_shared<const std::vector<Row>>(std::move(rows));
    rows_ = kept->data();
    table_.rowCount = kept->size();
    table_.rows = std::move(kept);
  }

  template <class Value>
  Column& add(std::string_view id, std::string_view label, Unit unit, Value value) {
    return addColumn(id, label, unit, [rows = rows_, value](size_t row) {
      return Cell(std::invoke(value, rows[row]));
    });
  }
  Column& text(std::string_view id, std::string_view label, auto value) {
    return add(id, label, Unit::kText, value);
  }
  Column& flag(std::string_view id, std::string_view label, auto value) {
    return add(id, label, Unit::kFlag, value);
  }
  Column& count(std::string_view id, std::string_view label, auto value) {
    return add(id, label, Unit::kCount, value);
  }
  Column& bytes(std::string_view id, std::string_view label, auto value) {
    return add(id, label, Unit::kBytes, value);
  }
  Column& percent(std::string_view id, std::string_view label, auto value) {
    return add(id, label, Unit::kPercent, value);
  }
  Column& number(std::string_view id, std::string_view label, auto value) {
    return add(id, label, Unit::kNumber, value);
  }
  // The value is in picoseconds, and the column in milliseconds.
  Column& time(std::string_view id, std::string_view label, auto value) {
    return add(id, label, Unit::kMs,
               [value](const Row& row) { return toMillis(std::invoke(value, row)); });
  }
  // An event's id, which leads from the row to the timeline. The highest stands for none.
  void event(auto value, std::string_view id = "event", std::string_view label = "Event") {
    add(id, label, Unit::kEvent, [value](const Row& row) {
      const uint32_t event = std::invoke(value, row);
      return event == UINT32_MAX ? kUnknown : event;
    }).detail();
  }
  // The row's place, from 1.
  void rank(std::string_view id, std::string_view label) {
    addColumn(id, label, Unit::kId, [](size_t row) { return Cell(row + 1); });
  }
  // A figure or a text that another product has, and Tracelane does not.
  void unknown(std::string_view id, std::string_view label, Unit unit = Unit::kNumber) {
    addColumn(id, label, unit, [](size_t) { return Cell(kUnknown); });
  }
  void note(std::string sentence) { table_.notes.push_back(std::move(sentence)); }

  [[nodiscard]] size_t rowCount() const { return table_.rowCount; }
  Table finish() { return std::move(table_); }

 private:
  Column& addColumn(std::string_view id, std::string_view label, Unit unit,
                    std::function<Cell(size_t)> read) {
    for ([[maybe_unused]] const Column& column : table_.columns) assert(column.id != id);
    return table_.columns.emplace_back(Column{id, label, unit, std::move(read)});
  }

  const Row* rows_;
  Table table_;
};

}  // namespace tracelane
