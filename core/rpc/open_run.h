#pragma once

#include "core/model/clocks/host_clocks.h"
#include "core/model/host_set.h"
#include "core/model/memory/memory_chart.h"

namespace tracelane {

struct OpenTable;
namespace sql {
class Indexes;
}

// What one call about a loaded trace leaves for the next.
struct OpenRun {
  explicit OpenRun(Trace& trace) : model(trace), hostSets(model), clocks(model) {}
  // The later members point at the model.
  OpenRun(const OpenRun&) = delete;
  OpenRun& operator=(const OpenRun&) = delete;

  RunModel model;
  HostSetCache hostSets;
  HostClocks clocks;
  // The latest last, so that paging does not sort again. They hold times, which moving a host
  // outdates.
  std::vector<std::shared_ptr<OpenTable>> recentTables;
  // The last one, whose lists a reply points into.
  MemoryChart memoryChart;
  // What queries have built. It holds times too.
  std::shared_ptr<sql::Indexes> sqlIndexes;
};

}  // namespace tracelane
