// The engine's end of the two files that hold pages. The worker has the files, and what it throws
// passes through the engine and ends it.

#include "wasm/page_bridge.h"

#include <emscripten/val.h>

namespace tracelane {
namespace {

using emscripten::val;

template <class Result>
Result callAt(const val& file, const char* method, uint64_t offset,
              std::span<const uint8_t> bytes) {
  return file.call<Result>(method, static_cast<double>(offset),
                           val(emscripten::typed_memory_view(bytes.size(), bytes.data())));
}

class WorkerSpillFile final : public SpillFile {
 public:
  void read(uint64_t offset, std::span<uint8_t> into) override {
    callAt<void>(file(), "read", offset, into);
  }
  bool write(uint64_t offset, std::span<const uint8_t> bytes) override {
    return callAt<bool>(file(), "write", offset, bytes);
  }

 private:
  static val file() { return val::module_property("spillFile"); }
};

class WorkerImageFile final : public ImageFile {
 public:
  void read(uint64_t offset, std::span<uint8_t> into) override {
    callAt<void>(file(), "read", offset, into);
  }
  uint64_t sizeBytes() override { return static_cast<uint64_t>(file()["sizeBytes"].as<double>()); }
  void abandon() override { file().call<void>("abandon"); }

 private:
  static val file() { return val::module_property("imageFile"); }
};

}  // namespace

SpillFile& workerSpillFile() {
  static WorkerSpillFile file;
  return file;
}

ImageFile& workerImageFile() {
  static WorkerImageFile file;
  return file;
}

}  // namespace tracelane
