#pragma once

#include <string>

#include "core/base/json_writer.h"
#include "core/tables/table_view.h"

namespace tracelane {

// The one way in which a table's cells become JSON, and the one way in which they become CSV.

// Empty for an unknown number.
std::string cellText(const Column& column, size_t row);

void writeCell(JsonWriter& out, const Column& column, size_t row);
// An array of objects that describe them.
void writeColumns(JsonWriter& out, const std::vector<const Column*>& columns);
// An array of objects, keyed by the columns' ids.
void writeRows(JsonWriter& out, const TablePage& page);

enum class CsvStyle {
  // Headed by ids, with quotes only where they are needed.
  kPlain,
  // Headed by labels, with all text in quotes.
  kLabelled,
  // The same, with numbers in quotes too.
  kAllQuoted,
};

std::string csvOf(const TablePage& page, CsvStyle style);

}  // namespace tracelane
