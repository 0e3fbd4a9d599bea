#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/import/load/loader.h"

namespace tracelane {

struct TestFile {
  std::string path;
  std::string bytes;
};

// Relative paths count from the checkout.
std::string readFile(const std::string& path);

// Writes the bytes, for as long as the sink wants them, and finishes it.
void feed(ByteSink& sink, std::string_view bytes, size_t chunkBytes);

// These run the whole loader, and throw its Error.
LoadedTrace loadFiles(const std::vector<TestFile>& files, LoadOptions options = {},
                      size_t chunkBytes = 1 << 20);
std::unique_ptr<Trace> loadBytes(std::string_view bytes, size_t chunkBytes = 1 << 20);
std::unique_ptr<Trace> loadPaths(const std::vector<std::string>& paths);

// The loader holds back a file's head until it knows the format. This feeds an importer directly,
// so that the chunks of a small file reach it as they are.
std::unique_ptr<Trace> importInChunks(std::string_view bytes, size_t chunkBytes,
                                      std::string_view formatName = {});

}  // namespace tracelane
