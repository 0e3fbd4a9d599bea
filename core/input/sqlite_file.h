#pragma once

// The rows of a SQLite file. SQLite lies in another Wasm module than the importers, so they come in
// batches of bytes.

#include <memory>
#include <string_view>

#include "core/input/random_file.h"

namespace tracelane {

class SqliteFile {
 public:
  // The first byte of a batch. Its cells follow, row by row.
  enum class Status : uint8_t { kMore, kDone, kFailed };
  // The first byte of a cell. A number then has eight bytes. Text has its size in as many, and then
  // itself. A blob counts as text.
  enum class Cell : uint8_t { kNull, kInteger, kFloat, kText };

  SqliteFile() = default;
  SqliteFile(const SqliteFile&) = delete;
  SqliteFile& operator=(const SqliteFile&) = delete;
  virtual ~SqliteFile() = default;

  // Starts a statement or, with an empty one, goes on with the last. It lasts until the next batch.
  virtual std::string_view nextBatch(std::string_view statement) = 0;
};

// It reads a few pages at a time, and runs nothing that the file defines. core/sql/sqlite defines
// this. In the engine's Wasm module, wasm/file_bridge.cc stands in for it.
std::unique_ptr<SqliteFile> openSqliteFile(RandomFile& file);

}  // namespace tracelane
