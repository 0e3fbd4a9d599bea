// The SQL module's surface for reading a database, which js/engine/worker/random-access.ts
// describes.

#include <emscripten/emscripten.h>

#include <string>

#include "core/input/sqlite_file.h"

#define IMPORTED(name) __attribute__((import_module("file"), import_name(name)))

extern "C" {
IMPORTED("sizeBytes") double fileSizeBytes();
IMPORTED("read") size_t readFile(double offset, char* to, size_t sizeBytes);
}

namespace tracelane {
namespace {

class ImportedFile final : public RandomFile {
 public:
  [[nodiscard]] bool isInPlace() const override { return true; }
  void append(std::string_view) override {}
  [[nodiscard]] uint64_t sizeBytes() const override {
    return static_cast<uint64_t>(fileSizeBytes());
  }
  size_t read(uint64_t offset, std::span<char> into) override {
    return readFile(static_cast<double>(offset), into.data(), into.size());
  }
};

ImportedFile gFile;
std::unique_ptr<SqliteFile> gDatabase;
std::string gStatement;
std::string_view gBatch;

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE char* statementRoom(size_t sizeBytes) {
  gStatement.resize(sizeBytes);
  return gStatement.data();
}

EMSCRIPTEN_KEEPALIVE size_t nextBatch() {
  if (!gDatabase) gDatabase = openSqliteFile(gFile);
  return (gBatch = gDatabase->nextBatch(gStatement)).size();
}

EMSCRIPTEN_KEEPALIVE const char* batchAddress() { return gBatch.data(); }
}

}  // namespace tracelane
