#include "core/sql/source/table_source.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/base/json_writer.h"
#include "core/base/wording.h"
#include "core/sql/source/event_filter.h"
#include "core/sql/source/event_scan.h"
#include "core/sql/source/table_scan.h"

namespace tracelane::sql {
namespace {

constexpr std::string_view kEvents = "events";
constexpr std::string_view kNoRoom =
    "out-of-memory The profile leaves no room for the tables and indexes that this query needs.";

std::string tableNames() {
  JsonWriter out;
  out.beginArray();
  for (const TableDefinition& table : allTables()) out.value(table.name);
  return out.endArray().take();
}

// The planner asks before a table is built. One whose rows are events is long, and a sum is short.
double guessRows(const Table& table, const Trace& trace) {
  const bool isOfEvents = table.columns[0].unit == Unit::kEvent ||
                          std::any_of(table.columns.begin(), table.columns.end(),
                                      [](const Column& column) { return column.id == "target"; });
  return isOfEvents ? 10 + trace.idCount() / 4.0 : 10 + std::sqrt(trace.idCount());
}

}  // namespace

TableSource::TableSource(std::shared_ptr<Indexes> indexes, std::string step)
    : indexes_(std::move(indexes)), step_(std::move(step)) {
  buildTable(findTable(kEvents),
             {.hostSet = indexes_->hostSet(), .step = step_, .columnsOnly = true});
}

std::string_view TableSource::answer(std::string_view request) {
  Response header;
  const auto fail = [&](std::string_view codeAndMessage) {
    header.status = Status::kFailed;
    response_.resize(sizeof header);
    response_ += codeAndMessage;
  };
  response_.resize(sizeof header);
  try {
    const auto head = take<Request>(request);
    header.count = respond(head, request);
  } catch (const Paused&) {
    header.status = Status::kPaused;
  } catch (const Error& error) {
    fail(error.code + " " + error.message);
  } catch (const std::bad_alloc&) {
    fail(kNoRoom);
  } catch (const std::length_error&) {
    fail(kNoRoom);
  }
  store(response_.data(), header);
  return response_;
}

uint32_t TableSource::respond(const Request& request, std::string_view body) {
  switch (request.verb) {
    case Verb::kListTables:
      response_ += tableNames();
      break;
    case Verb::kDescribe:
      response_ += describe(allTables()[request.subject]);
      break;
    case Verb::kOpen:
      open(request, body);
      break;
    case Verb::kNextBatch:
      return scans_[request.scan].scan->nextBatch();
    case Verb::kReadCells:
      return readCells(request);
    case Verb::kYield:
      pauseIfDue();
      break;
    case Verb::kNotes:
      response_ += notes();
      break;
  }
  return 0;
}

std::string TableSource::describe(const TableDefinition& definition) {
  HostSet& hostSet = indexes_->hostSet();
  const Table table = definition.build({.hostSet = hostSet, .columnsOnly = true});
  const bool isEvents = definition.name == kEvents;
  const double rows =
      isEvents ? 10.0 + hostSet.trace().idCount() : guessRows(table, hostSet.trace());
  JsonWriter out;
  out.beginObject().field("rows", rows).key("columns").beginArray();
  for (const Column& column : table.columns) {
    const bool isKey = column.unit == Unit::kEvent || column.id == "id";
    const EventAccess access =
        isEvents ? accessTo(column.id, hostSet.trace()) : EventAccess{isKey ? 2 : 2 + rows / 10};
    out.beginObject().field("id", column.id).field("unit", static_cast<uint32_t>(column.unit));
    out.field("equalRows", access.equalRows).field("takesBounds", access.takesBounds);
    out.field("takesPart", access.takesPart);
    if (isEvents && column.id == "id")
      out.field("ascending", static_cast<uint32_t>(Order::kNatural));
    if (isEvents && column.id == "name") {
      out.field("ascending", static_cast<uint32_t>(Order::kByName));
      out.field("descending", static_cast<uint32_t>(Order::kByNameDescending));
    }
    out.endObject();
  }
  return out.endArray().endObject().take();
}

void TableSource::open(const Request& request, std::string_view body) {
  if (request.scan >= scans_.size()) scans_.resize(request.scan + 1);
  OpenScan& opened = scans_[request.scan];
  if (opened.table != request.subject) {
    const TableDefinition& definition = allTables()[request.subject];
    if (definition.name == kEvents) {
      opened.scan = scanOfEvents(*indexes_, step_);
    } else {
      std::shared_ptr<IndexedTable>& table = tables_[request.subject];
      if (!table) table = indexes_->find(definition, definition.takesStep ? step_ : "");
      opened.scan = scanOfTable(*indexes_, table);
    }
    opened.table = request.subject;
  }

  const auto plan = take<Plan>(body);
  filters_.clear();
  for (uint32_t i = 0; i < plan.conditionCount; ++i) {
    const auto [column, test, number, textBytes] = take<Condition>(body);
    filters_.push_back({column, test, number, body.substr(0, textBytes)});
    body.remove_prefix(textBytes);
  }
  opened.scan->open(plan, filters_);
}

uint32_t TableSource::readCells(const Request& request) {
  Scan& scan = *scans_[request.scan].scan;
  CellWriter out(response_, request.count);
  if (request.subject == kRowIdColumn) {
    for (uint32_t i = 0; i < request.count; ++i) out.addNumber(scan.rowId(request.first + i));
  } else {
    scan.readCells(request.subject, request.first, request.count, out);
  }
  return out.count();
}

std::string TableSource::notes() {
  JsonWriter out;
  out.beginArray();
  for (const auto& [place, entry] : tables_) {
    const std::string_view name = entry->definition->name;
    const std::string_view missing = entry->definition->missing(indexes_->hostSet());
    // Some still have a row for the time that they cannot assign.
    const char* lack = entry->table->rowCount == 0 ? "has no rows" : "lacks its data";
    if (!missing.empty()) out.value(sentence("The table {} {}. {}", {name, lack, missing}));
    if (!step_.empty() && !entry->definition->takesStep)
      out.value(sentence("The table {} covers the whole profile, not one step.", {name}));
    for (const std::string& note : entry->table->notes) out.value(note);
  }
  return out.endArray().take();
}

}  // namespace tracelane::sql
