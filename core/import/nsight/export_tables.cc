#include "core/import/nsight/export_tables.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/importers.h"

namespace tracelane {
namespace {

using Cell = SqliteFile::Cell;

constexpr size_t kMostTables = 2000;

// Whether it is shorter than its header says.
bool isCutOff(RandomFile& file) {
  constexpr size_t kPageSizeAt = 16;
  constexpr size_t kPageCountAt = 28;
  std::array<char, 100> header{};
  if (file.read(0, header) < header.size()) return true;
  const uint16_t pageBytes = __builtin_bswap16(load<uint16_t>(&header[kPageSizeAt]));
  const uint64_t pageCount = __builtin_bswap32(load<uint32_t>(&header[kPageCountAt]));
  return pageCount * (pageBytes == 1 ? 65536 : pageBytes) > file.sizeBytes();
}

bool isPlainName(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](char c) {
    return isDigit(c) || isUpper(c) || isLower(c) || c == '_';
  });
}

const char* readCell(const char* at, SqliteCell& cell) {
  cell = {static_cast<Cell>(*at++)};
  if (cell.kind == Cell::kNull) return at;
  if (cell.kind == Cell::kInteger) {
    cell.integer = load<int64_t>(at);
  } else if (cell.kind == Cell::kFloat) {
    cell.real = load<double>(at);
    if (std::fabs(cell.real) < 9e18) cell.integer = std::llround(cell.real);
  } else {
    cell.text = {at + sizeof(uint64_t), static_cast<size_t>(load<uint64_t>(at))};
  }
  return at + sizeof(uint64_t) + cell.text.size();
}

}  // namespace

ExportTables::ExportTables(HostDraft& draft, RandomFile& file)
    : draft_(&draft),
      database_(openSqliteFile(file)),
      sizeBytes_(file.sizeBytes()),
      isCutOff_(isCutOff(file)),
      bytesLeft_(kMaxSqliteExpansion * sizeBytes_) {
  if (isCutOff_) draft.notes.add(note::kCutOff, sizeBytes_);
  run("SELECT name FROM sqlite_master WHERE type = 'table'", 1, [&](SqliteRow row) {
    if (isPlainName(row[0].text)) names_.emplace(row[0].text);
    if (names_.size() > kMostTables)
      throw limitExceeded("a database's tables", kMostTables, "tables");
  });
  readStrings();
}

void ExportTables::run(const std::string& statement, size_t cellCount,
                       const std::function<void(SqliteRow)>& visit) {
  std::vector<SqliteCell> row(cellCount);
  auto status = SqliteFile::Status::kMore;
  for (bool isFirst = true; status == SqliteFile::Status::kMore; isFirst = false) {
    const std::string_view batch = database_->nextBatch(isFirst ? statement : "");
    if (batch.size() > bytesLeft_)
      throw limitExceeded("the rows of a database", kMaxSqliteExpansion, "times its size");
    bytesLeft_ -= batch.size();
    status = static_cast<SqliteFile::Status>(batch[0]);
    for (const char* at = batch.data() + 1; at < batch.data() + batch.size(); visit(row)) {
      for (SqliteCell& cell : row) at = readCell(at, cell);
    }
  }
  if (status == SqliteFile::Status::kFailed && !isCutOff_)
    draft_->notes.add(note::kDamagedData, {}, "SQLite cannot read all of a table");
}

std::set<std::string> ExportTables::columnsOf(std::string_view table) {
  constexpr size_t kCellsOfColumn = 6;
  std::set<std::string> columns;
  run("PRAGMA table_info(\"" + std::string(table) + "\")", kCellsOfColumn,
      [&](SqliteRow row) { columns.insert(foldCase(row[1].text)); });
  return columns;
}

void ExportTables::scan(std::string_view table, TextList columns,
                        const std::function<void(SqliteRow)>& visit) {
  if (!names_.contains(table)) return;
  scanned_.emplace(table);
  const std::set<std::string> present = columnsOf(table);
  std::string list;
  for (const std::string_view column : columns) {
    list += list.empty() ? "" : ",";
    list += present.contains(foldCase(column)) ? '"' + std::string(column) + '"' : "NULL";
  }
  run("SELECT " + list + " FROM \"" + std::string(table) + "\" NOT INDEXED", columns.size(), visit);
}

void ExportTables::noteSkipped() {
  for (const std::string& table : names_) {
    if (scanned_.contains(table) || !columnsOf(table).contains("start")) continue;
    run("SELECT 1 FROM \"" + table + "\" LIMIT 1", 1,
        [&](SqliteRow) { draft_->notes.add(note::kDataSkipped, {}, "the table " + table); });
  }
}

void ExportTables::readStrings() {
  constexpr size_t kLongestNameBytes = 64 << 10;
  scan("StringIds", {"id", "value"}, [&](SqliteRow row) {
    itemFor(row[0].bits(), stringIndex_, texts_).own =
        strings_.intern(row[1].text.substr(0, kLongestNameBytes));
  });
}

std::string_view ExportTables::text(int64_t id) {
  Text& found = itemFor(static_cast<uint64_t>(id), stringIndex_, texts_);
  if (found.own == kEmptyString) {
    draft_->notes.add(note::kNamesMissing, {}, "StringIds");
    found.own = strings_.intern("string #" + std::to_string(id));
  }
  return strings_[found.own];
}

StringId ExportTables::name(int64_t id) {
  const uint32_t index = stringIndex_.find(static_cast<uint64_t>(id));
  if (index != KeyTable::kAbsent && texts_[index].inTrace != kNoString)
    return texts_[index].inTrace;
  const StringId interned = internText(*draft_, text(id), 0);
  return texts_[stringIndex_.find(static_cast<uint64_t>(id))].inTrace = interned;
}

}  // namespace tracelane
