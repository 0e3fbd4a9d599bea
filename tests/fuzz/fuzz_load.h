#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/export/json_exporter.h"
#include "core/import/importers.h"
#include "core/query/statistics.h"
#include "core/query/viewport.h"
#include "tests/core/support/load.h"

namespace tracelane {

// Reads every event and argument in each way that a user can.
inline std::string exercise(const Trace& trace) {
  std::vector<RowSelection> all;
  for (const Track& track : trace.tracks()) all.push_back({track.id});
  Viewport().query(trace, {{0, trace.duration()}, 100}, all);
  statistics(trace, {});
  const auto exporter = jsonExporter(trace, {});
  std::string json;
  for (std::string piece; !(piece = exporter->next()).empty();) json += piece;
  return json;
}

// What an importer makes of the bytes, or its refusal.
inline std::string importAs(std::string_view formatName, std::string_view bytes,
                            size_t chunkBytes) {
  try {
    return exercise(*importInChunks(bytes, chunkBytes, formatName));
  } catch (const Error& error) {
    return error.code;
  }
}

// Beyond not crashing, an importer must give the same whatever the chunks.
inline void fuzzImporter(std::string_view formatName, std::string_view bytes) {
  if (importAs(formatName, bytes, bytes.size() + 1) !=
      importAs(formatName, bytes, 1 + bytes.size() % 29)) {
    std::abort();
  }
}

// Covers recognition, gzip, zstd, zip, tar, UTF-16 and the choice of files.
inline void fuzzLoader(std::string_view bytes) {
  try {
    exercise(*loadBytes(bytes));
  } catch (const Error& error) {
    if (error.message.empty()) std::abort();
  }
}

}  // namespace tracelane
