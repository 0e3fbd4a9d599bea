#include "core/analysis/summaries/input_ops.h"
#include "core/xprof/step_summary.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

DataTable inputOps(HostSet& hostSet) {
  const std::vector<InputOp> ops = findInputOps(hostSet);
  const auto stageUs = [&](InputStage stage) {
    PicoSum sum = 0;
    for (const InputOp& op : ops) sum += op.stage == stage ? op.self : 0;
    return toMicros(sum);
  };
  PicoSum whole = 0;
  for (const InputOp& op : ops) whole += op.self;

  TableBuilder<InputOp> table(ops);
  table.text("opName", "Input Op", &InputOp::name);
  table.number("count", "Count", &InputOp::count);
  table.number("timeInMs", "Total Time (in ms)", [](auto& row) { return toMillis(row.total); });
  table.number("timeInPercent", "Total Time (as % of total input-processing time)",
               [whole](auto& row) { return row.total / whole; });
  table.number("selfTimeInMs", "Total Self Time (in ms)",
               [](auto& row) { return toMillis(row.self); });
  table.number("selfTimeInPercent", "Total Self Time (as % of total input-processing time)",
               [whole](auto& row) { return row.self / whole; });
  table.text("category", "Category", &InputOp::stageName);
  table.event(&InputOp::event);
  return DataTable("Input ops", table.finish())
      .property("enqueue_us", stageUs(InputStage::kEnqueue), 3)
      .property("demanded_file_read_us", stageUs(InputStage::kDemandedRead), 3)
      .property("advanced_file_read_us", stageUs(InputStage::kAdvancedRead), 3)
      .property("preprocessing_us", stageUs(InputStage::kPreprocessing), 3)
      .property("unclassified_nonequeue_us", stageUs(InputStage::kUnknown), 3);
}

DataTable tips() {
  TableBuilder<std::string_view> table({
      "Prefetch, so that the next batch is prepared while this step runs.",
      "Prepare batches in parallel: num_parallel_calls in tf.data, num_workers in PyTorch.",
      "Read several files at once, in large pieces.",
      "Do the preprocessing that never changes once, ahead of training, or cache it.",
      "Copy to the device from pinned memory, in a few large transfers.",
  });
  table.text("link", "link", std::identity());
  return {"What to try", table.finish()};
}

Report run(HostSet& hostSet, const ToolOptions&) {
  return {.tables = {{},
                     StepSummary(hostSet).table(hostSet),
                     inputOps(hostSet),
                     tips(),
                     diagnosticsTable(stepWarnings(hostSet))},
          .mainTable = 1};
}

}  // namespace

extern const Tool kInputPipeline{"input_pipeline_analyzer", "Input pipeline", missingInput, run};

}  // namespace tracelane
