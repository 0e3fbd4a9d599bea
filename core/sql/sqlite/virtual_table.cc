#include "core/sql/sqlite/virtual_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/sql/sqlite/pausing.h"
#include "core/sql/sqlite/planner.h"

namespace tracelane::sql {
namespace {

struct VirtualTable : sqlite3_vtab {
  TableSchema* schema;
};

// Some cells of one column, from consecutive rows of a batch.
struct Cells {
  uint32_t first = 0;
  uint32_t count = 0;
  uint32_t stride = 1;
  std::string body;
};

class Cursor : public sqlite3_vtab_cursor {
 public:
  explicit Cursor(const TableSchema& table)
      : sqlite3_vtab_cursor{}, table_(&table), columns_(table.columns.size()) {
    std::vector<bool>& open = *table.openScans;
    scan_ = static_cast<uint32_t>(std::find(open.begin(), open.end(), false) - open.begin());
    open.resize(std::max<size_t>(open.size(), scan_ + 1));
    open[scan_] = true;
  }
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { (*table_->openScans)[scan_] = false; }

  [[nodiscard]] Channel& channel() const { return *table_->channel; }
  [[nodiscard]] bool isAtEnd() const { return row_ == rowCount_; }

  // After SQLITE_BUSY, either of these two is called again as it was.
  int filter(const char* chosen, std::span<sqlite3_value*> values) {
    if (!awaitsBatch_) {
      row_ = rowCount_ = 0;
      if (!writePlan(*table_, chosen, values, plan_)) return SQLITE_OK;
      if (!ask({Verb::kOpen, scan_, table_->place}, plan_)) return SQLITE_BUSY;
    }
    return fetchBatch();
  }
  int next() {
    if (!awaitsBatch_ && ++row_ < kBatchRows) return SQLITE_OK;
    return channel().guarded([this] { return fetchBatch(); });
  }

  int giveCell(sqlite3_context* out, uint32_t column) {
    Cells& cells = columns_[column];
    if (row_ - cells.first >= cells.count) {
      const int status = channel().guarded([&] { return fetchCells(column, cells); });
      if (status != SQLITE_OK) return status;
    }
    const char* const cell = cells.body.data() + (row_ - cells.first) * kCellBytes;
    const Unit unit = table_->columns[column].unit;
    if (unit == Unit::kText) {
      const auto [offset, size] = load<TextCell>(cell);
      if (size != TextCell::kNull)
        sqlite3_result_text(out, &cells.body[offset], static_cast<int>(size), SQLITE_TRANSIENT);
      return SQLITE_OK;
    }
    const auto number = load<double>(cell);
    if (holdsWholeNumbers(unit) && std::fabs(number) < 0x1p63 && number == std::trunc(number)) {
      sqlite3_result_int64(out, static_cast<sqlite3_int64>(number));
    } else if (std::isfinite(number)) {
      sqlite3_result_double(out, number);
    }
    return SQLITE_OK;
  }

  sqlite3_int64 rowId() {
    if (row_ - rowIds_.first >= rowIds_.count) fetchCells(kRowIdColumn, rowIds_);
    return static_cast<sqlite3_int64>(
        load<double>(&rowIds_.body[(row_ - rowIds_.first) * kCellBytes]));
  }

 private:
  std::optional<Channel::Answer> ask(const Request& request, std::string_view body = {}) {
    return kSqliteCanPause ? channel().askOrPause(request, body) : channel().ask(request, body);
  }

  int fetchBatch() {
    const std::optional<Channel::Answer> answer = ask({Verb::kNextBatch, scan_});
    awaitsBatch_ = !answer;
    if (!answer) return SQLITE_BUSY;
    const auto forget = [&](Cells& cells) {
      if (cells.first + cells.count + kNear < rowCount_) cells.stride = 1;
      cells.first = cells.count = 0;
    };
    std::for_each(columns_.begin(), columns_.end(), forget);
    forget(rowIds_);
    row_ = 0;
    rowCount_ = answer->count;
    return SQLITE_OK;
  }

  // A cell may be costly, as arguments are, and SQLite wants it only for rows that pass its tests.
  // So a column is fetched ahead only as far as it has lately been read without gaps.
  int fetchCells(uint32_t column, Cells& cells) {
    const bool follows = row_ <= cells.first + cells.count + kNear;
    cells.stride = follows ? std::min(2 * cells.stride, kBatchRows) : 1;
    const Channel::Answer answer = channel().ask(
        {Verb::kReadCells, scan_, column, row_, std::min(cells.stride, rowCount_ - row_)});
    cells.body = answer.body;
    cells.first = row_;
    cells.count = answer.count;
    return SQLITE_OK;
  }

  static constexpr uint32_t kNear = 3;

  const TableSchema* table_;
  uint32_t scan_;
  std::string plan_;
  bool awaitsBatch_ = false;
  uint32_t row_ = 0;
  uint32_t rowCount_ = 0;
  std::vector<Cells> columns_;
  Cells rowIds_;
};

TableSchema& schemaOf(sqlite3_vtab* table) { return *static_cast<VirtualTable*>(table)->schema; }
Cursor& cursorOf(sqlite3_vtab_cursor* cursor) { return *static_cast<Cursor*>(cursor); }

int connect(sqlite3* database, void* data, int, const char* const*, sqlite3_vtab** out, char**) {
  auto& schema = *static_cast<TableSchema*>(data);
  return schema.channel->guarded([&] {
    schema.describe();
    const int status = sqlite3_declare_vtab(database, schema.declaration().c_str());
    if (status == SQLITE_OK) *out = new VirtualTable{{}, &schema};
    return status;
  });
}

int bestIndex(sqlite3_vtab* table, sqlite3_index_info* info) {
  return schemaOf(table).channel->guarded([&] { return choosePlan(schemaOf(table), *info); });
}

int openCursor(sqlite3_vtab* table, sqlite3_vtab_cursor** out) {
  return schemaOf(table).channel->guarded([&] {
    *out = new Cursor(schemaOf(table));
    return SQLITE_OK;
  });
}

int filterRows(sqlite3_vtab_cursor* handle, int, const char* chosen, int count,
               sqlite3_value** values) {
  Cursor& cursor = cursorOf(handle);
  return cursor.channel().guarded([&] {
    return cursor.filter(chosen, {values, static_cast<size_t>(count)});
  });
}

int giveRowId(sqlite3_vtab_cursor* handle, sqlite3_int64* out) {
  return cursorOf(handle).channel().guarded([&] {
    *out = cursorOf(handle).rowId();
    return SQLITE_OK;
  });
}

// Without xCreate it is there by its own name, and without xUpdate it cannot be written.
constexpr sqlite3_module kModule = {
    .xConnect = connect,
    .xBestIndex = bestIndex,
    .xDisconnect =
        [](sqlite3_vtab* table) {
          delete static_cast<VirtualTable*>(table);
          return SQLITE_OK;
        },
    .xOpen = openCursor,
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          delete &cursorOf(cursor);
          return SQLITE_OK;
        },
    .xFilter = filterRows,
    .xNext = [](sqlite3_vtab_cursor* cursor) { return cursorOf(cursor).next(); },
    .xEof = [](sqlite3_vtab_cursor* cursor) { return cursorOf(cursor).isAtEnd() ? 1 : 0; },
    .xColumn =
        [](sqlite3_vtab_cursor* cursor, sqlite3_context* out, int column) {
          return cursorOf(cursor).giveCell(out, static_cast<uint32_t>(column));
        },
    .xRowid = giveRowId,
};

}  // namespace

void addVirtualTable(sqlite3* database, TableSchema& table) {
  if (sqlite3_create_module(database, table.name.c_str(), &kModule, &table) != SQLITE_OK)
    throw std::bad_alloc();
}

}  // namespace tracelane::sql
