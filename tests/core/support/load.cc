#include "tests/core/support/load.h"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "core/import/importers.h"

namespace tracelane {

void feed(ByteSink& sink, std::string_view bytes, size_t chunkBytes) {
  for (size_t at = 0; at < bytes.size() && sink.wantsMore(); at += chunkBytes) {
    sink.write(bytes.substr(at, chunkBytes));
  }
  sink.finish();
}

std::string readFile(const std::string& path) {
  const std::ifstream file(std::filesystem::path(TRACELANE_SOURCE_DIR) / path, std::ios::binary);
  if (!file) throw std::runtime_error("Cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

LoadedTrace loadFiles(const std::vector<TestFile>& files, LoadOptions options, size_t chunkBytes) {
  for (const TestFile& file : files) {
    options.files.push_back({file.path, 0, file.path.find('/') != std::string::npos});
  }
  Loader loader(std::move(options));
  while (const auto request = loader.nextFile()) {
    feed(*request->sink, files[request->index].bytes, chunkBytes);
  }
  return loader.finish();
}

std::unique_ptr<Trace> loadBytes(std::string_view bytes, size_t chunkBytes) {
  return loadFiles({{"profile", std::string(bytes)}}, {}, chunkBytes).trace;
}

std::unique_ptr<Trace> loadPaths(const std::vector<std::string>& paths) {
  std::vector<TestFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) {
    files.push_back({std::filesystem::path(path).filename(), readFile(path)});
  }
  return loadFiles(files).trace;
}

std::unique_ptr<Trace> importInChunks(std::string_view bytes, size_t chunkBytes,
                                      std::string_view formatName) {
  const std::string_view head = bytes.substr(0, kSniffBytes);
  const Format* format =
      formatName.empty() ? recogniseFormat(sniff(head), head) : formatNamed(formatName);
  if (format == nullptr) return loadBytes(bytes, chunkBytes);
  auto trace = std::make_unique<Trace>();
  HostDraft draft(*trace, {});
  feed(*format->startImport(draft), bytes, chunkBytes);
  addHost(*trace, draft.finish());
  return trace;
}

}  // namespace tracelane
