#include "core/sql/sqlite/schema.h"

namespace tracelane::sql {

void TableSchema::describe() {
  const JsonValue table = channel->askForJson({.verb = Verb::kDescribe, .subject = place});
  rows = table["rows"].number().value_or(1);
  columns.clear();
  for (const JsonValue& column : table["columns"].items) {
    const auto whole = [&](std::string_view key) {
      return static_cast<uint8_t>(column[key].number().value_or(0));
    };
    columns.push_back({column["id"].text, Unit{whole("unit")},
                       column["equalRows"].number().value_or(0), column["takesBounds"].isTrue(),
                       column["takesPart"].isTrue()});
    if (!column["ascending"].isNull()) columns.back().ascending = Order{whole("ascending")};
    if (!column["descending"].isNull()) columns.back().descending = Order{whole("descending")};
  }
}

std::string TableSchema::declaration() const {
  std::string text = "CREATE TABLE x(";
  for (const ColumnSchema& column : columns) {
    const char* type = column.unit == Unit::kText       ? "TEXT"
                       : holdsWholeNumbers(column.unit) ? "INTEGER"
                                                        : "REAL";
    text +=
        '"' + column.id + "\" " + type + '(' + std::to_string(static_cast<int>(column.unit)) + "),";
  }
  text.back() = ')';
  return text;
}

bool holdsWholeNumbers(Unit unit) {
  return unit == Unit::kFlag || unit == Unit::kId || unit == Unit::kEvent || unit == Unit::kCount ||
         unit == Unit::kBytes;
}

std::optional<Unit> unitOfDeclaredType(const char* type) {
  const std::string_view text = type != nullptr ? type : "";
  const size_t bracket = text.find('(');
  if (bracket == std::string_view::npos) return {};
  const auto number = parseInteger(text.substr(bracket + 1, text.size() - bracket - 2));
  return number ? std::optional(static_cast<Unit>(*number)) : std::nullopt;
}

}  // namespace tracelane::sql
