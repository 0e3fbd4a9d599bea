#include "core/xprof/data_table.h"

#include "core/base/error.h"
#include "core/tables/writers.h"

namespace tracelane {
namespace {

std::string_view typeOf(const Column& column) {
  if (column.unit == Unit::kText) return "string";
  return column.unit == Unit::kFlag ? "boolean" : "number";
}

}  // namespace

DataTable::DataTable(std::string_view title, Table table) : table_(std::move(table)) {
  property("title", title);
  if (table_.columns.back().unit != Unit::kEvent) return;
  events_ = std::move(table_.columns.back());
  table_.columns.pop_back();
}

DataTable& DataTable::property(std::string_view key, std::string_view value) {
  properties_.emplace_back(key, value);
  return *this;
}

DataTable& DataTable::property(std::string_view key, double value, int decimals,
                               std::string_view unit) {
  return property(key,
                  std::isfinite(value) ? formatFixed(value, decimals).append(unit) : "unknown");
}

void DataTable::writeJson(JsonWriter& out) const {
  out.beginObject().key("cols").beginArray();
  for (const Column& column : table_.columns) {
    out.beginObject().field("id", column.id).field("label", column.label);
    if (column.id == "tooltip") out.key("p").beginObject().field("role", "tooltip").endObject();
    out.field("type", typeOf(column)).endObject();
  }
  out.endArray();
  if (!properties_.empty()) {
    out.key("p").beginObject();
    for (const auto& [key, value] : properties_) out.field(key, value);
    out.endObject();
  }
  out.key("rows").beginArray();
  for (size_t row = 0; row < table_.rowCount; ++row) {
    out.beginObject().key("c").beginArray();
    for (const Column& column : table_.columns) {
      writeCell(out.beginObject().key("v"), column, row);
      out.endObject();
    }
    out.endArray();
    const std::string event = events_ ? cellText(*events_, row) : "";
    if (!event.empty()) out.key("p").beginObject().field("event", event).endObject();
    out.endObject();
  }
  out.endArray().endObject();
}

std::string DataTable::csv() const { return csvOf(TablePage::of(table_), CsvStyle::kLabelled); }

void checkRowCount(size_t count) {
  constexpr size_t kMostRows = 200'000;
  if (count <= kMostRows) return;
  throw Error("limit-exceeded",
              "The tool would have " + std::to_string(count) + " rows, and its limit is " +
                  std::to_string(kMostRows) +
                  ". Page through the same figures with `tracelane table` or trace.table().");
}

DataTable diagnosticsTable(std::vector<std::string> warnings) {
  TableBuilder<std::string> table(std::move(warnings));
  table.text("severity", "Severity", [](auto) { return "WARNING"; });
  table.text("message", "Message", std::identity());
  return {"Diagnostics", table.finish()};
}

}  // namespace tracelane
