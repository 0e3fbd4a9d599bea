#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/key_table.h"
#include "core/base/names.h"
#include "core/import/host_draft.h"
#include "core/input/sqlite_file.h"

namespace tracelane {

struct SqliteCell {
  [[nodiscard]] bool isNull() const { return kind == SqliteFile::Cell::kNull; }
  [[nodiscard]] bool isNumber() const {
    return kind == SqliteFile::Cell::kInteger || kind == SqliteFile::Cell::kFloat;
  }
  [[nodiscard]] uint64_t bits() const { return static_cast<uint64_t>(integer); }
  [[nodiscard]] double number() const {
    return kind == SqliteFile::Cell::kFloat ? real : static_cast<double>(integer);
  }

  SqliteFile::Cell kind = SqliteFile::Cell::kNull;
  // 0 for what is no number.
  int64_t integer = 0;
  double real = 0;
  std::string_view text;
};

using SqliteRow = std::span<const SqliteCell>;

// The tables of an export. Both they and their columns come and go between Nsight's versions, so a
// missing table has no rows, and a missing column is null. Damage costs the rest of its table.
class ExportTables {
 public:
  ExportTables(HostDraft& draft, RandomFile& file);

  [[nodiscard]] const std::set<std::string, std::less<>>& names() const { return names_; }
  // A row has a cell for each of `columns`, in their order.
  void scan(std::string_view table, TextList columns, const std::function<void(SqliteRow)>& visit);
  // Notes each table of timed events that was not scanned.
  void noteSkipped();

  // By its id in the table of strings. That table has the job's output too, so only what an event
  // names enters the trace.
  std::string_view text(int64_t id);
  StringId name(int64_t id);

 private:
  void run(const std::string& statement, size_t cellCount,
           const std::function<void(SqliteRow)>& visit);
  std::set<std::string> columnsOf(std::string_view table);
  void readStrings();

  struct Text {
    StringId own = kEmptyString;
    StringId inTrace = kNoString;
  };

  HostDraft* draft_;
  std::unique_ptr<SqliteFile> database_;
  uint64_t sizeBytes_;
  bool isCutOff_ = false;
  // Damaged pages may lead to the same rows over and over.
  uint64_t bytesLeft_;
  std::set<std::string, std::less<>> names_;
  std::set<std::string, std::less<>> scanned_;
  StringPool strings_;
  KeyTable stringIndex_;
  std::vector<Text> texts_;
};

}  // namespace tracelane
