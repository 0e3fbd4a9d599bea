#include "core/sql/sqlite/result.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/sql/sqlite/schema.h"
#include "core/tables/writers.h"

namespace tracelane::sql {
namespace {

constexpr size_t kSlabBytes = 64 << 10;
constexpr int64_t kMostExactInteger = (int64_t{1} << 53) - 1;

bool isLong(int64_t integer) { return integer > kMostExactInteger || integer < -kMostExactInteger; }

// An expression has no declared type, but its name may say as much as a table's would.
Unit unitOfName(std::string_view name) {
  const auto says = [&](std::string_view word) {
    return name.find_first_of("( ") == std::string_view::npos &&
           (name == word || (name.ends_with(word) && name[name.size() - word.size() - 1] == '_'));
  };
  if (says("event")) return Unit::kEvent;
  if (says("ms")) return Unit::kMs;
  if (says("bytes")) return Unit::kBytes;
  if (says("percent")) return Unit::kPercent;
  return Unit::kNumber;
}

std::string hexadecimalOf(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    for (const int shift : {4, 0}) text += "0123456789ABCDEF"[byte >> shift & 15];
  }
  return text;
}

}  // namespace

Result::Result(sqlite3_stmt* statement) {
  std::set<std::string> taken;
  for (int i = 0; i < sqlite3_column_count(statement); ++i) {
    const char* name = sqlite3_column_name(statement, i);
    if (name == nullptr) throw std::bad_alloc();
    // Rows are keyed by name, and a join often has one twice.
    std::string id = toValidUtf8(name);
    for (int copy = 2; !taken.insert(id).second; ++copy)
      id = toValidUtf8(name) + "_" + std::to_string(copy);
    headings_.push_back(
        {id, unitOfDeclaredType(sqlite3_column_decltype(statement, i)).value_or(unitOfName(name))});
  }
}

Result::Value Result::keepText(std::string_view text) {
  if (textSlabs_.empty() || textSlabs_.back().size() + text.size() > textSlabs_.back().capacity()) {
    textSlabs_.emplace_back().reserve(std::max(kSlabBytes, text.size()));
    textBytes_ += textSlabs_.back().capacity();
  }
  std::string& slab = textSlabs_.back();
  Value value{SQLITE_TEXT, static_cast<uint32_t>(text.size()), {}};
  value.text = slab.data() + slab.size();
  slab += text;
  return value;
}

void Result::addRow(sqlite3_stmt* statement) {
  for (int i = 0; i < static_cast<int>(headings_.size()); ++i) {
    Heading& heading = headings_[i];
    Value value{sqlite3_column_type(statement, i), 0, {}};
    if (value.type == SQLITE_INTEGER) {
      value.integer = sqlite3_column_int64(statement, i);
      heading.hasNumber = true;
      heading.hasLongInteger |= isLong(value.integer);
    } else if (value.type == SQLITE_FLOAT) {
      value.real = sqlite3_column_double(statement, i);
      heading.hasNumber = true;
    } else if (value.type != SQLITE_NULL) {
      const auto* start = static_cast<const char*>(sqlite3_column_blob(statement, i));
      const std::string_view bytes(start, static_cast<size_t>(sqlite3_column_bytes(statement, i)));
      value = value.type == SQLITE_TEXT ? keepText(bytes) : keepText(hexadecimalOf(bytes));
      heading.hasText = true;
    }
    values_.push_back(value);
  }
  ++rowCount_;
}

Cell Result::numberCell(size_t row, size_t column) const {
  const Value& value = at(row, column);
  if (value.type == SQLITE_INTEGER) return Cell(value.integer);
  return Cell(value.type == SQLITE_FLOAT ? value.real : kUnknown);
}

Cell Result::textCell(size_t row, size_t column) const {
  const Value& value = at(row, column);
  if (value.type == SQLITE_TEXT) return Cell(std::string_view(value.text, value.textBytes));
  if (value.type == SQLITE_INTEGER) return Cell(std::to_string(value.integer));
  return Cell(cellText(numbers_[column], row));
}

const Table& Result::table() {
  if (!table_.columns.empty()) return table_;
  table_.rowCount = rowCount_;
  for (size_t i = 0; i < headings_.size(); ++i) {
    Heading& heading = headings_[i];
    // A compound's later parts may hold anything, whatever its first declares.
    const auto isFlag = [&](size_t row) {
      const double number = numberCell(row, i).number();
      return number == 0 || number == 1 || std::isnan(number);
    };
    for (size_t row = 0; row < rowCount_ && heading.unit == Unit::kFlag; ++row) {
      if (!isFlag(row)) heading.unit = Unit::kNumber;
    }
    if (heading.hasText) {
      heading.unit = Unit::kText;
    } else if (heading.hasNumber && heading.unit == Unit::kText) {
      heading.unit = Unit::kNumber;
    }
    numbers_.push_back({heading.id, heading.id,
                        heading.unit == Unit::kText ? Unit::kNumber : heading.unit,
                        [this, i](size_t row) { return numberCell(row, i); }});
    Column& column = table_.columns.emplace_back(numbers_.back());
    if (heading.unit == Unit::kText || heading.hasLongInteger) {
      column.unit = Unit::kText;
      column.read = [this, i](size_t row) { return textCell(row, i); };
    }
  }
  return table_;
}

void Result::writeColumns(JsonWriter& out) const {
  std::vector<const Column*> columns;
  for (const Column& column : table_.columns) columns.push_back(&column);
  tracelane::writeColumns(out, columns);
}

void Result::writeRow(JsonWriter& out, size_t row) const {
  out.beginObject();
  for (size_t i = 0; i < headings_.size(); ++i) {
    const Value& value = at(row, i);
    out.key(headings_[i].id);
    if (value.type == SQLITE_TEXT || (value.type == SQLITE_INTEGER && isLong(value.integer))) {
      out.value(textCell(row, i).text());
    } else if (value.type == SQLITE_INTEGER && headings_[i].unit != Unit::kFlag) {
      out.value(value.integer);
    } else {
      writeCell(out, numbers_[i], row);
    }
  }
  out.endObject();
}

}  // namespace tracelane::sql
