// The engine's end of a file that is read at any place. js/engine/worker/random-access.ts has the
// file, and runs the module of wasm/sql over it.

#include "wasm/file_bridge.h"

#include <emscripten/val.h>

#include <string>

#include "core/input/sqlite_file.h"

namespace tracelane {
namespace {

using emscripten::val;

val access() { return val::module_property("randomAccess"); }

val viewOf(const char* bytes, size_t sizeBytes) {
  return val(emscripten::typed_memory_view(sizeBytes, reinterpret_cast<const uint8_t*>(bytes)));
}

class WorkerFile final : public RandomFile {
 public:
  explicit WorkerFile(bool mayBeInPlace) : isInPlace_(access().call<bool>("open", mayBeInPlace)) {}

  [[nodiscard]] bool isInPlace() const override { return isInPlace_; }
  void append(std::string_view bytes) override {
    access().call<void>("append", viewOf(bytes.data(), bytes.size()));
  }
  [[nodiscard]] uint64_t sizeBytes() const override {
    return static_cast<uint64_t>(access().call<double>("sizeBytes"));
  }
  size_t read(uint64_t offset, std::span<char> into) override {
    return access().call<size_t>("read", static_cast<double>(offset),
                                 viewOf(into.data(), into.size()));
  }

 private:
  bool isInPlace_;
};

class RemoteSqliteFile final : public SqliteFile {
 public:
  std::string_view nextBatch(std::string_view statement) override {
    const auto sizeBytes =
        access().call<size_t>("nextBatch", viewOf(statement.data(), statement.size()));
    if (batch_.size() < sizeBytes) batch_.resize(sizeBytes);
    access().call<void>("copyBatch", viewOf(batch_.data(), sizeBytes));
    return {batch_.data(), sizeBytes};
  }

 private:
  std::string batch_;
};

}  // namespace

std::unique_ptr<RandomFile> openWorkerFile(bool mayBeInPlace) {
  return std::make_unique<WorkerFile>(mayBeInPlace);
}

std::unique_ptr<SqliteFile> openSqliteFile(RandomFile&) {
  return std::make_unique<RemoteSqliteFile>();
}

}  // namespace tracelane
