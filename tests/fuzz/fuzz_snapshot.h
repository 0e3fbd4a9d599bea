#pragma once

#include "core/analysis/findings/explain.h"
#include "core/analysis/summaries/live_memory.h"
#include "core/model/memory/memory_chart.h"
#include "core/model/memory/memory_maps.h"
#include "tests/fuzz/fuzz_load.h"

namespace tracelane {

// The pickle reader, and all that is worked out from a snapshot. Gives how many blocks it has.
inline size_t fuzzSnapshot(std::string_view bytes) {
  fuzzImporter("snapshot", bytes);
  std::unique_ptr<Trace> trace;
  try {
    trace = importInChunks(bytes, bytes.size() + 1, "snapshot");
  } catch (const Error&) {
    return 0;
  }
  trace->hosts[0].hasTimeline = false;
  RunModel model(*trace);
  HostSet hosts(model, {});
  explain(hosts);
  size_t blockCount = 0;
  for (const MemoryMap* map : memoryMaps(hosts)) {
    chartOf(*map, 0, static_cast<double>(trace->duration()), 7);
    memoryTree(*map, map->peak, MemoryGrouping::kStack);
    freePiecesAt(*map, map->peak);
    blockCount += map->blocks.size();
  }
  return blockCount;
}

}  // namespace tracelane
