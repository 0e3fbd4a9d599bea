#include "core/analysis/summaries/data_pipelines.h"

#include <algorithm>
#include <array>

#include "core/base/ordering.h"
#include "core/base/wording.h"
#include "core/dialects/tensorflow_terms.h"
#include "core/model/ops/iterator_calls.h"

namespace tracelane {
namespace {

// One iterator's share of one call of a pipeline.
struct Stage {
  const IteratorCall* call = nullptr;
  Picos self = 0;
  bool blocking = false;
};

Picos overlap(const EventRef& a, const EventRef& b) {
  return std::max<Picos>(0, std::min(a.end(), b.end()) - std::max(a.start, b.start));
}

std::vector<Stage> stagesOf(const std::vector<IteratorCall>& calls, uint32_t root) {
  struct Visit {
    uint32_t call;
    bool blocking;
  };
  std::vector<Stage> stages;
  KeyTable index;
  // Each call has one parent and the root has none, so this ends.
  for (std::vector<Visit> pending{{root, true}}; !pending.empty();) {
    const Visit visit = pending.back();
    pending.pop_back();
    const IteratorCall& call = calls[visit.call];
    Picos self = call.event.duration;
    for (uint32_t at = call.firstChild; at != IteratorCall::kNone; at = calls[at].nextSibling) {
      const Picos shared = overlap(call.event, calls[at].event);
      self -= shared;
      pending.push_back({at, visit.blocking && shared > 0});
    }
    Stage& stage = itemFor(call.id, index, stages);
    stage = {&call, stage.self + std::max<Picos>(0, self), stage.blocking || visit.blocking};
  }
  return stages;
}

void addCall(const Trace& trace, const std::vector<IteratorCall>& calls, uint32_t root,
             DataPipeline& pipeline, std::vector<IteratorShare>& shares) {
  const std::vector<Stage> stages = stagesOf(calls, root);
  const Stage* bottleneck = stages.data();
  for (const Stage& stage : stages) {
    if (stage.blocking && stage.self > bottleneck->self) bottleneck = &stage;
  }
  for (const Stage& stage : stages) {
    const auto parent = std::find_if(stages.begin(), stages.end(), [&](const Stage& other) {
      return &other != &stage && other.call->id == stage.call->parentId;
    });
    shares.push_back({pipeline.host, pipeline.name, pipeline.calls,
                      fullName(trace, stage.call->event),
                      parent == stages.end() ? "" : fullName(trace, parent->call->event),
                      stage.self, stage.blocking, &stage == bottleneck, stage.call->event.id});
  }
  const EventRef& event = calls[root].event;
  if (pipeline.calls++ == 0) {
    pipeline.slowest = event;
    pipeline.bottleneck = fullName(trace, bottleneck->call->event);
    pipeline.bottleneckEvent = bottleneck->call->event.id;
  }
  pipeline.shortest = event.duration;
  pipeline.total += static_cast<PicoSum>(event.duration);
  if (event.duration > kSlowPipelineCall) ++pipeline.slowCalls;
}

void addHost(const Trace& trace, HostId host, const std::vector<IteratorCall>& calls,
             DataPipelines& found) {
  KeyTable index;
  std::vector<std::vector<uint32_t>> rootsOfPipelines;
  KeyTable deviceFeeders;
  for (uint32_t i = 0; i < calls.size(); ++i) {
    std::string_view name = fullName(trace, calls[i].event);
    if (means(name, Meaning::kFeedsDevice)) deviceFeeders.indexOf(calls[i].parentId);
    takePart(name, "::");
    if (name.find("::") == std::string_view::npos && !calls[i].hasParent) {
      itemFor(calls[i].id, index, rootsOfPipelines).push_back(i);
    }
  }
  int hostCount = 0;
  int deviceCount = 0;
  for (std::vector<uint32_t>& roots : rootsOfPipelines) {
    sortBy(roots, [&](uint32_t call) { return -calls[call].event.duration; });
    DataPipeline pipeline{.host = trace.hosts[host].name,
                          .feedsDevice = deviceFeeders.slot(calls[roots[0]].id) != nullptr};
    pipeline.name = pipeline.feedsDevice ? "Device:" + std::to_string(deviceCount++)
                                         : "Host:" + std::to_string(hostCount++);
    for (const uint32_t root : roots) addCall(trace, calls, root, pipeline, found.iterators);
    found.pipelines.push_back(std::move(pipeline));
  }
}

}  // namespace

std::string_view DataPipeline::advice() const { return iteratorAdvice(lastPart(bottleneck, "::")); }

DataPipelines findDataPipelines(HostSet& hostSet) {
  DataPipelines found;
  for (const HostId host : hostSet.hosts()) {
    addHost(hostSet.trace(), host, readIteratorCalls(hostSet.trace(), hostSet.roles(), host),
            found);
  }
  return found;
}

bool isInputBound(const std::vector<DataPipeline>& pipelines) {
  return std::any_of(pipelines.begin(), pipelines.end(), [](const DataPipeline& pipeline) {
    return !pipeline.feedsDevice && pipeline.slowCalls > 0;
  });
}

std::string pipelineVerdict(const std::vector<DataPipeline>& pipelines) {
  if (isInputBound(pipelines)) {
    return "A tf.data pipeline took over 50 us to give an element. The step time shows whether "
           "that matters.";
  }
  Picos slowest = 0;
  for (const DataPipeline& pipeline : pipelines)
    slowest = std::max(slowest, pipeline.slowest.duration);
  if (slowest > kSlowPipelineCall) {
    return sentence(
        "A pipeline that feeds a device took up to {} to give an element. No pipeline on the host "
        "shows why, so it waited for one that was not recorded, or for the copy.",
        {timeText(slowest)});
  }
  return "No tf.data pipeline took over 50 us to give an element.";
}

}  // namespace tracelane
