#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/ops/iterator_calls.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

constexpr Picos kSlowCall = 50 * kPicosPerMicro;

// One iterator's share of one call of a pipeline.
struct Stage {
  const IteratorCall* call = nullptr;
  Picos self = 0;
  bool blocking = false;
};

struct Pipeline {
  // Slowest first.
  std::vector<uint32_t> calls;
};

Picos overlap(const Event& a, const Event& b) {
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

const char* suggestionFor(std::string_view iterator) {
  if (iterator == "Map") return "Map in parallel, with num_parallel_calls=tf.data.AUTOTUNE.";
  if (containsAny(iterator, "ParallelMap|MapAndBatch|ParseExample")) {
    return "Raise num_parallel_calls, make the mapped function cheaper, or cache its results.";
  }
  if (containsAny(iterator, "TFRecord|TextLine|FixedLength|Interleave|FlatMap")) {
    return "Read several files at once: interleave with num_parallel_calls.";
  }
  if (iterator == "Prefetch") return "Its buffer was empty. Speed up the stages before it.";
  if (containsAny(iterator, "Shuffle|Cache"))
    return "It was filling its buffer. Record later steps.";
  return "Add prefetch(tf.data.AUTOTUNE) after this stage, or move its work out of training.";
}

class Analysis {
 public:
  explicit Analysis(const Trace& trace) : trace_(trace) {}

  void addHost(HostId host, const std::vector<IteratorCall>& calls) {
    KeyTable index;
    std::vector<Pipeline> pipelines;
    KeyTable feedsDevice;
    for (uint32_t i = 0; i < calls.size(); ++i) {
      std::string_view name = fullName(trace_, calls[i].event);
      if (name == "Iterator::Prefetch::Generator") feedsDevice.indexOf(calls[i].parentId);
      takePart(name, "::");
      if (name.find("::") == std::string_view::npos && !calls[i].hasParent) {
        itemFor(calls[i].id, index, pipelines).calls.push_back(i);
      }
    }
    std::array<int, 2> counts{};
    for (Pipeline& pipeline : pipelines) {
      sortBy(pipeline.calls, [&](uint32_t call) { return -calls[call].event.duration; });
      const bool onDevice = feedsDevice.slot(calls[pipeline.calls[0]].id) != nullptr;
      const std::string name =
          (onDevice ? "Device:" : "Host:") + std::to_string(counts[onDevice]++);
      addPipeline(trace_.hosts[host].name, name, calls, pipeline, onDevice);
    }
  }

  Report finish() && {
    bottlenecks_.property("is_input_bound", inputBound_ ? "true" : "false");
    bottlenecks_.property("summary_message",
                          inputBound_
                              ? "A tf.data pipeline took over 50 us to give an element. The "
                                "step time shows whether that matters."
                              : "No tf.data pipeline took over 50 us to give an element.");
    Report report{.mainTable = 2};
    for (Table* table : {&graph_, &summary_, &bottlenecks_})
      report.tables.push_back(std::move(*table));
    return report;
  }

 private:
  void addPipeline(std::string_view host, std::string_view name,
                   const std::vector<IteratorCall>& calls, const Pipeline& pipeline,
                   bool onDevice) {
    double totalUs = 0;
    double slowCalls = 0;
    double rank = 0;
    for (const uint32_t call : pipeline.calls) {
      const Event& event = calls[call].event;
      totalUs += toMicros(event.duration);
      slowCalls += event.duration > kSlowCall ? 1 : 0;
      const std::vector<Stage> stages = stagesOf(calls, call);
      const Stage* bottleneck = stages.data();
      for (const Stage& stage : stages) {
        if (stage.blocking && stage.self > bottleneck->self) bottleneck = &stage;
      }
      for (const Stage& stage : stages) {
        const std::string_view iterator = fullName(trace_, stage.call->event);
        const auto parent = std::find_if(stages.begin(), stages.end(), [&](const Stage& other) {
          return &other != &stage && other.call->id == stage.call->parentId;
        });
        graph_.row(stage.call->event.id).text(host).text(name).number(rank).text(iterator);
        graph_.text(parent == stages.end() ? "" : fullName(trace_, parent->call->event));
        graph_.numbers({&stage == bottleneck ? 2.0 : stage.blocking ? 1 : 0, toMicros(stage.self)});
      }
      if (rank++ > 0 || onDevice) continue;
      const std::string_view iterator = fullName(trace_, bottleneck->call->event);
      bottlenecks_.row(bottleneck->call->event.id).text(host).text(name);
      bottlenecks_.number(toMicros(event.duration)).text(iterator);
      bottlenecks_.text(suggestionFor(lastPart(iterator, "::")));
    }
    const Event& slowest = calls[pipeline.calls[0]].event;
    summary_.row(slowest.id).text(host).text(name);
    summary_.numbers({toMicros(calls[pipeline.calls.back()].event.duration), totalUs / rank,
                      toMicros(slowest.duration), rank, slowCalls});
    inputBound_ |= !onDevice && slowCalls > 0;
  }

  const Trace& trace_;
  Table graph_{"Iterators of each call, slowest call first",
               "host|Host|s\ninput_pipeline|Input Pipeline|s\nrank|Rank\nname|Name|s\n"
               "parent|Parent|s\ntype|Type\nself_time_us|Self time (us)"};
  Table summary_{"Pipelines",
                 "host|Host|s\ninput_pipeline|Input Pipeline|s\nmin|Min (us)\nmean|Avg (us)\n"
                 "max|Max (us)\nnum_calls|# calls\nnum_slow_calls|# slow calls"};
  Table bottlenecks_{"Bottlenecks",
                     "host|Host|s\ninput_pipeline|Input Pipeline|s\nmax_latency|Max Latency (us)\n"
                     "bottleneck|Bottleneck|s\nsuggestion|Suggestion|s"};
  bool inputBound_ = false;
};

Report run(HostSet& hostSet, const ToolOptions&) {
  Analysis analysis(hostSet.trace());
  for (const HostId host : hostSet.hosts()) {
    analysis.addHost(host, readIteratorCalls(hostSet.trace(), hostSet.roles(), host));
  }
  return std::move(analysis).finish();
}

std::string_view missing(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kIterator)) return {};
  return "The profile has no tf.data iterators. They are recorded when a tf.data.Dataset feeds the "
         "model. For other loaders, see input_pipeline_analyzer.";
}

}  // namespace

extern const Tool kTfDataBottlenecks{"tf_data_bottleneck_analysis", "tf.data bottlenecks", missing,
                                     run};

}  // namespace tracelane
