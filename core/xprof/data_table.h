#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/json_writer.h"
#include "core/tables/table.h"

namespace tracelane {

// A table as XProf sends it: a Google Charts DataTable. A column of events becomes each row's `p`.
class DataTable {
 public:
  DataTable() = default;
  DataTable(std::string_view title, Table table);

  DataTable& property(std::string_view key, std::string_view value);
  DataTable& property(std::string_view key, double value, int decimals, std::string_view unit = {});

  void writeJson(JsonWriter& out) const;
  [[nodiscard]] std::string csv() const;

 private:
  Table table_;
  std::optional<Column> events_;
  std::vector<std::pair<std::string, std::string>> properties_;
};

DataTable diagnosticsTable(std::vector<std::string> warnings);

// A tool's reply is one text, so a very long table is refused before it is made.
void checkRowCount(size_t count);

}  // namespace tracelane
