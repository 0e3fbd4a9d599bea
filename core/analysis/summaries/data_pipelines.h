#pragma once

#include <string>
#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// A call of a pipeline that takes longer than this had no element ready.
constexpr Picos kSlowPipelineCall = 50 * kPicosPerMicro;

// An outermost iterator of a dataset, with all that feeds it.
struct DataPipeline {
  std::string_view host;
  std::string name;
  // It hands a device what another pipeline made.
  bool feedsDevice = false;
  size_t calls = 0;
  size_t slowCalls = 0;
  PicoSum total = 0;
  Picos shortest = 0;
  EventRef slowest;
  // The iterator with the most blocking time of its own in the slowest call.
  std::string_view bottleneck;
  EventId bottleneckEvent = kNoEvent;

  [[nodiscard]] PicoSum mean() const { return total / static_cast<double>(calls); }
  [[nodiscard]] std::string_view advice() const;
};

// One iterator's share of one call of a pipeline.
struct IteratorShare {
  std::string_view host;
  std::string pipeline;
  // Among the pipeline's calls, from 0 for the slowest.
  size_t callRank = 0;
  std::string_view name;
  std::string_view parent;
  Picos self = 0;
  // The pipeline's caller waited for it.
  bool blocking = false;
  bool isBottleneck = false;
  EventId event = kNoEvent;
};

struct DataPipelines {
  std::vector<DataPipeline> pipelines;
  std::vector<IteratorShare> iterators;
};

DataPipelines findDataPipelines(HostSet& hostSet);
// Whether a pipeline kept its caller waiting, and a sentence that says so.
bool isInputBound(const std::vector<DataPipeline>& pipelines);
std::string pipelineVerdict(const std::vector<DataPipeline>& pipelines);

}  // namespace tracelane
