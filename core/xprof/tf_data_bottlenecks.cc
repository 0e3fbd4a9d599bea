#include "core/analysis/summaries/data_pipelines.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

int typeOf(const IteratorShare& iterator) {
  if (iterator.isBottleneck) return 2;
  return iterator.blocking ? 1 : 0;
}

DataTable iteratorsTable(std::vector<IteratorShare> iterators) {
  TableBuilder<IteratorShare> table(std::move(iterators));
  table.text("host", "Host", &IteratorShare::host);
  table.text("input_pipeline", "Input Pipeline", &IteratorShare::pipeline);
  table.number("rank", "Rank", &IteratorShare::callRank);
  table.text("name", "Name", &IteratorShare::name);
  table.text("parent", "Parent", &IteratorShare::parent);
  table.number("type", "Type", [](auto& row) { return typeOf(row); });
  table.number("self_time_us", "Self time (us)", [](auto& row) { return toMicros(row.self); });
  table.event(&IteratorShare::event);
  return {"Iterators of each call, slowest call first", table.finish()};
}

DataTable pipelinesTable(std::vector<DataPipeline> pipelines) {
  TableBuilder<DataPipeline> table(std::move(pipelines));
  table.text("host", "Host", &DataPipeline::host);
  table.text("input_pipeline", "Input Pipeline", &DataPipeline::name);
  table.number("min", "Min (us)", [](auto& row) { return toMicros(row.shortest); });
  table.number("mean", "Avg (us)", [](auto& row) { return toMicros(row.mean()); });
  table.number("max", "Max (us)", [](auto& row) { return toMicros(row.slowest.duration); });
  table.number("num_calls", "# calls", &DataPipeline::calls);
  table.number("num_slow_calls", "# slow calls", &DataPipeline::slowCalls);
  table.event([](auto& row) { return row.slowest.id; });
  return {"Pipelines", table.finish()};
}

DataTable bottlenecksTable(const std::vector<DataPipeline>& pipelines) {
  std::vector<DataPipeline> rows = pipelines;
  std::erase_if(rows, [](const DataPipeline& pipeline) { return pipeline.feedsDevice; });
  TableBuilder<DataPipeline> table(std::move(rows));
  table.text("host", "Host", &DataPipeline::host);
  table.text("input_pipeline", "Input Pipeline", &DataPipeline::name);
  table.number("max_latency", "Max Latency (us)",
               [](auto& row) { return toMicros(row.slowest.duration); });
  table.text("bottleneck", "Bottleneck", &DataPipeline::bottleneck);
  table.text("suggestion", "Suggestion", &DataPipeline::advice);
  table.event(&DataPipeline::bottleneckEvent);
  return DataTable("Bottlenecks", table.finish())
      .property("is_input_bound", isInputBound(pipelines) ? "true" : "false")
      .property("summary_message", pipelineVerdict(pipelines));
}

Report run(HostSet& hostSet, const ToolOptions&) {
  DataPipelines found = findDataPipelines(hostSet);
  return {.tables = {iteratorsTable(std::move(found.iterators)), pipelinesTable(found.pipelines),
                     bottlenecksTable(found.pipelines)},
          .mainTable = 2};
}

}  // namespace

extern const Tool kTfDataBottlenecks{"tf_data_bottleneck_analysis", "tf.data bottlenecks",
                                     missingIterators, run};

}  // namespace tracelane
