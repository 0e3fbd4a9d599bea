#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/open_table.h"
#include "core/rpc/parameters.h"
#include "core/tables/writers.h"

namespace tracelane::rpc {
namespace {

constexpr size_t kTablesKept = 4;

OpenTable::Key readKey(const JsonValue& parameters) {
  RowQuery query{.filter = optionalText(parameters, "filter").value_or(""),
                 .sort = optionalText(parameters, "sort").value_or(""),
                 .descending = parameters["descending"].isTrue()};
  for (const JsonValue& cell : parameters["where"].items)
    query.where.push_back({cell.key, cell.isNull() ? "" : cell.text});
  return {&findTable(requiredText(parameters, "name")),
          optionalIndex(parameters, "host"),
          parameters["step"].isNull() ? "" : parameters["step"].text,
          opGroupingNamed(optionalText(parameters, "groupBy").value_or("")),
          std::move(query),
          optionalText(parameters, "kind").value_or(""),
          readMoment(parameters)};
}

std::shared_ptr<OpenTable> findOrBuild(OpenRun& run, const OpenTable::Key& key) {
  for (const std::shared_ptr<OpenTable>& recent : run.recentTables) {
    if (recent->key == key) return recent;
  }
  const TableRequest request{run.hostSets.get(key.host, key.step),
                             key.step,
                             key.grouping,
                             false,
                             key.kind,
                             nullptr,
                             key.moment,
                             key.query.where};
  auto opened = std::make_shared<OpenTable>(key, buildTable(*key.definition, request));
  if (run.recentTables.size() == kTablesKept) run.recentTables.erase(run.recentTables.begin());
  return run.recentTables.emplace_back(std::move(opened));
}

// The checkpoint keeps it through pauses, whatever other calls open meanwhile.
OpenTable& openTable(Session& session, const JsonValue& parameters) {
  Checkpoint& kept = *session.checkpoint;
  if (!kept) kept = findOrBuild(session.run(), readKey(parameters));
  return *static_cast<OpenTable*>(kept.get());
}

TablePage pageOf(OpenTable& opened, const JsonValue& parameters) {
  const std::vector<std::string> columns = parameters["columns"].isNull()
                                               ? std::vector<std::string>()
                                               : requiredTexts(parameters, "columns");
  const bool isLimited =
      parameters["limit"].number().value_or(0) < UINT32_MAX && !parameters["limit"].isNull();
  return opened.view.page(columns, optionalIndex(parameters, "offset").value_or(0),
                          isLimited ? requiredIndex(parameters, "limit") : UINT32_MAX);
}

void tablesCall(Session& session, const JsonValue&, Reply& out) {
  HostSet& hostSet = session.run().hostSets.get();
  out.beginArray();
  for (const TableDefinition& definition : allTables()) {
    const std::string_view missing = definition.missing(hostSet);
    const Table table = definition.build({.hostSet = hostSet, .columnsOnly = true});
    out.beginObject().field("name", definition.name).field("title", definition.title);
    writeColumns(out.field("description", definition.description).key("columns"),
                 TablePage::of(table).columns);
    out.field("takesKind", definition.takesKind);
    out.field("available", missing.empty()).key("reason");
    (missing.empty() ? out.null() : out.value(missing)).endObject();
  }
  out.endArray();
}

void tableCall(Session& session, const JsonValue& parameters, Reply& out) {
  OpenTable& opened = openTable(session, parameters);
  const TablePage page = pageOf(opened, parameters);
  out.beginObject()
      .field("name", opened.key.definition->name)
      .field("title", opened.key.definition->title);
  writeColumns(out.key("columns"), page.columns);
  writeRows(out.key("rows"), page);
  out.field("totalRows", opened.view.rowCount()).key("notes").beginArray();
  for (const std::string& note : opened.table.notes) out.value(note);
  out.endArray().endObject();
}

void tableCsvCall(Session& session, const JsonValue& parameters, Reply& out) {
  out.value(csvOf(pageOf(openTable(session, parameters), parameters), CsvStyle::kPlain));
}

// For rows that the caller made. A column is text if any of its cells is.
void csvCall(Session&, const JsonValue& parameters, Reply& out) {
  const std::vector<JsonValue>& rows = parameters["rows"].items;
  const std::vector<JsonValue>& header = parameters["header"].items;
  Table table{.rowCount = rows.size()};
  for (size_t i = 0; i < header.size(); ++i) {
    Unit unit = Unit::kMs;
    for (const JsonValue& row : rows) {
      if (row.items.size() != header.size())
        throw invalidArgument("Each row must have a cell for each column.");
      if (!row.items[i].isNull() && row.items[i].kind != JsonValue::Kind::kNumber)
        unit = Unit::kText;
    }
    const auto read = [&rows, i, unit](size_t row) {
      const JsonValue& cell = rows[row].items[i];
      return unit == Unit::kText ? Cell(cell.isNull() ? "" : cell.text) : Cell(cell.number());
    };
    table.columns.push_back({header[i].text, header[i].text, unit, read});
  }
  out.value(csvOf(TablePage::of(table),
                  parameters["quoteAll"].isTrue() ? CsvStyle::kAllQuoted : CsvStyle::kPlain));
}

}  // namespace

std::vector<Call> tableCalls() {
  return {
      {"tables", tablesCall, Pace::kSliced},
      {"table", tableCall, Pace::kSliced},
      {"tableCsv", tableCsvCall, Pace::kSliced},
      {"csv", csvCall},
  };
}

}  // namespace tracelane::rpc
