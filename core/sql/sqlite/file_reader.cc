// Reads somebody else's database, through a file system that has that one file.

#include <sqlite3.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "core/base/bytes.h"
#include "core/input/sqlite_file.h"
#include "core/sql/sqlite/scratch_files.h"

namespace tracelane {
namespace {

constexpr size_t kBatchBytes = 128 << 10;
constexpr int kMostValueBytes = 64 << 20;

struct OpenedFile : sqlite3_file {
  RandomFile* source;
};

RandomFile& sourceOf(sqlite3_file* file) { return *static_cast<OpenedFile*>(file)->source; }

int readPages(sqlite3_file* file, void* to, int wanted, sqlite3_int64 offset) {
  constexpr size_t kVersionsAt = 18;
  const std::span<char> room(static_cast<char*>(to), static_cast<size_t>(wanted));
  const size_t count = sourceOf(file).read(static_cast<uint64_t>(offset), room);
  std::fill(room.begin() + static_cast<ptrdiff_t>(count), room.end(), 0);
  // A database that was opened with a write-ahead log says so here. All of it is in the file.
  if (offset == 0 && count > kVersionsAt + 1) room[kVersionsAt] = room[kVersionsAt + 1] = 1;
  return count < room.size() ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

constexpr sqlite3_io_methods kFileMethods = {
    .iVersion = 1,
    .xClose = [](sqlite3_file*) { return SQLITE_OK; },
    .xRead = readPages,
    .xFileSize =
        [](sqlite3_file* file, sqlite3_int64* sizeBytes) {
          *sizeBytes = static_cast<sqlite3_int64>(sourceOf(file).sizeBytes());
          return SQLITE_OK;
        },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 0; },
    // So there is no journal to look for.
    .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; },
};

int openFile(sqlite3_vfs* system, const char*, sqlite3_file* file, int flags, int* flagsOut) {
  file->pMethods = nullptr;
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return SQLITE_CANTOPEN;
  static_cast<OpenedFile*>(file)->source = static_cast<RandomFile*>(system->pAppData);
  file->pMethods = &kFileMethods;
  if (flagsOut != nullptr) *flagsOut = flags;
  return SQLITE_OK;
}

class FileReader final : public SqliteFile {
 public:
  explicit FileReader(RandomFile& file) : system_(*sqlite3_vfs_find(sql::scratchFileSystem())) {
    system_.zName = "tracelane-file";
    system_.szOsFile = sizeof(OpenedFile);
    system_.pAppData = &file;
    system_.xOpen = openFile;
    system_.xFullPathname = [](sqlite3_vfs*, const char* name, int room, char* out) {
      std::strncpy(out, name, static_cast<size_t>(room));
      return SQLITE_OK;
    };
    sqlite3_vfs_register(&system_, 0);
    if (sqlite3_open_v2("profile", &database_, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                        system_.zName) != SQLITE_OK)
      return;
    sqlite3_limit(database_, SQLITE_LIMIT_LENGTH, kMostValueBytes);
    sqlite3_drop_modules(database_, nullptr);
    for (const int option : {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                             SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_DQS_DML}) {
      sqlite3_db_config(database_, option, 0, nullptr);
    }
    // Nothing can be written. With this, SQLite reads what is left of a file that is cut off.
    sqlite3_db_config(database_, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
    sqlite3_exec(database_, "PRAGMA cell_size_check = ON", nullptr, nullptr, nullptr);
  }
  FileReader(const FileReader&) = delete;
  FileReader& operator=(const FileReader&) = delete;
  ~FileReader() override {
    sqlite3_finalize(statement_);
    sqlite3_close(database_);
    sqlite3_vfs_unregister(&system_);
  }

  std::string_view nextBatch(std::string_view statement) override {
    if (!statement.empty()) {
      sqlite3_finalize(statement_);
      statement_ = nullptr;
      sqlite3_prepare_v2(database_, statement.data(), static_cast<int>(statement.size()),
                         &statement_, nullptr);
    }
    sizeBytes_ = 0;
    room(1);
    Status status = statement_ != nullptr ? Status::kMore : Status::kFailed;
    while (status == Status::kMore && sizeBytes_ < kBatchBytes) {
      const int result = sqlite3_step(statement_);
      if (result == SQLITE_ROW) {
        appendRow();
      } else if (result != SQLITE_BUSY) {  // That is a pause, which a load does not take.
        status = result == SQLITE_DONE ? Status::kDone : Status::kFailed;
      }
    }
    batch_[0] = static_cast<char>(status);
    return {batch_.data(), sizeBytes_};
  }

 private:
  char* room(size_t count) {
    if (batch_.size() < sizeBytes_ + count) batch_.resize(sizeBytes_ + count + kBatchBytes);
    return batch_.data() + std::exchange(sizeBytes_, sizeBytes_ + count);
  }

  template <class Number>
  void appendCell(Cell kind, Number number) {
    char* at = room(1 + sizeof number);
    *at = static_cast<char>(kind);
    store(at + 1, number);
  }

  void appendRow() {
    for (int column = 0, count = sqlite3_column_count(statement_); column < count; ++column) {
      sqlite3_value* value = sqlite3_column_value(statement_, column);
      const int type = sqlite3_value_type(value);
      if (type == SQLITE_INTEGER) {
        appendCell(Cell::kInteger, sqlite3_value_int64(value));
      } else if (type == SQLITE_FLOAT) {
        appendCell(Cell::kFloat, sqlite3_value_double(value));
      } else if (const void* bytes = sqlite3_value_blob(value)) {
        const auto sizeBytes = static_cast<size_t>(sqlite3_value_bytes(value));
        appendCell(Cell::kText, uint64_t{sizeBytes});
        std::memcpy(room(sizeBytes), bytes, sizeBytes);
      } else {
        *room(1) = static_cast<char>(Cell::kNull);
      }
    }
  }

  sqlite3_vfs system_;
  sqlite3* database_ = nullptr;
  sqlite3_stmt* statement_ = nullptr;
  std::string batch_;
  size_t sizeBytes_ = 0;
};

}  // namespace

std::unique_ptr<SqliteFile> openSqliteFile(RandomFile& file) {
  return std::make_unique<FileReader>(file);
}

}  // namespace tracelane
