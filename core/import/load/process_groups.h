#pragma once

// Which files one process wrote, one after another: the cycles of a profiler's schedule, or the
// stages of a server.

#include <optional>
#include <span>
#include <vector>

#include "core/import/load/candidate.h"

namespace tracelane {

struct RecordedFile {
  const Candidate* file;
  std::optional<uint32_t> rank;
  // All on one clock. The end is known only once the file has been read.
  std::optional<double> startMs;
  std::optional<double> endMs;
};

// Indexes of `files`, each in exactly one group, and in time order within it.
std::vector<std::vector<size_t>> groupByProcess(std::span<const RecordedFile> files);

}  // namespace tracelane
