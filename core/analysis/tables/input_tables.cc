#include "core/analysis/summaries/data_pipelines.h"
#include "core/analysis/summaries/input_ops.h"
#include "core/analysis/tables/catalog.h"

namespace tracelane {

Table inputOpsTable(const TableRequest& request) {
  TableBuilder<InputOp> table(request.rows(findInputOps));
  table.text("name", "Op", &InputOp::name);
  table.text("stage", "Stage", &InputOp::stageName);
  table.count("calls", "Calls", &InputOp::count);
  table.time("self_ms", "Self time", &InputOp::self);
  table.time("total_ms", "Total time", &InputOp::total);
  table.event(&InputOp::event);
  return table.finish();
}

Table dataPipelinesTable(const TableRequest& request) {
  const std::vector<DataPipeline> pipelines = request.rows(findDataPipelines).pipelines;
  TableBuilder<DataPipeline> table(pipelines);
  if (!pipelines.empty()) table.note(pipelineVerdict(pipelines));
  table.text("name", "Pipeline", &DataPipeline::name);
  table.text("host", "Host", &DataPipeline::host);
  table.count("calls", "Calls", &DataPipeline::calls);
  table.count("slow_calls", "Slow calls", &DataPipeline::slowCalls);
  table.time("min_ms", "Shortest", &DataPipeline::shortest).detail();
  table.time("mean_ms", "Mean", &DataPipeline::mean);
  table.time("max_ms", "Longest", [](auto& row) { return row.slowest.duration; });
  table.text("bottleneck", "Bottleneck", &DataPipeline::bottleneck);
  table.text("advice", "What to try",
             [](auto& row) { return row.feedsDevice || row.slowCalls == 0 ? "" : row.advice(); });
  table.event([](auto& row) { return row.slowest.id; });
  return table.finish();
}

Table dataIteratorsTable(const TableRequest& request) {
  TableBuilder<IteratorShare> table(
      request.rows([](HostSet& hostSet) { return findDataPipelines(hostSet).iterators; }));
  table.text("name", "Iterator", &IteratorShare::name);
  table.text("host", "Host", &IteratorShare::host);
  table.text("pipeline", "Pipeline", &IteratorShare::pipeline);
  table.add("call", "Call, slowest first", Unit::kId, [](auto& row) { return row.callRank + 1; });
  table.text("parent", "Feeds", &IteratorShare::parent).detail();
  table.time("self_ms", "Self time", &IteratorShare::self);
  table.flag("blocking", "Waited for", &IteratorShare::blocking);
  table.flag("bottleneck", "Bottleneck", &IteratorShare::isBottleneck);
  table.event(&IteratorShare::event);
  return table.finish();
}

}  // namespace tracelane
