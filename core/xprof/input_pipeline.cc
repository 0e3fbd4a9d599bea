#include "core/base/ordering.h"
#include "core/xprof/step_summary.h"

namespace tracelane {
namespace {

enum Stage : size_t { kEnqueue, kDemandedRead, kAdvancedRead, kPreprocessing, kUnknownStage };
constexpr std::array<const char*, kUnknownStage + 1> kStageNames = {
    "Enqueue", "Demanded file read", "Advanced file read", "Preprocessing", "Unknown"};

struct InputOp : OpSums {
  std::string_view name;
  Stage stage = kUnknownStage;
};

Stage stageOf(const OpRow& op) {
  if (isAnyOf(op.type, "InfeedEnqueue|InfeedEnqueueTuple|MemcpyHToD")) return kEnqueue;
  if (op.type != "Dataset") return kUnknownStage;
  if (!endsWithAny(
          op.name,
          "::TFRecord|::TextLine|::FixedLengthRecord|::SSTable|::RecordIO|::ArrayRecord")) {
    return kPreprocessing;
  }
  return containsAny(op.name, "::MemoryReader|::MemoryWriter|::Interleave|::Prefetch|::ParallelMap")
             ? kAdvancedRead
             : kDemandedRead;
}

// Outside tf.data, what is known is the call that waits for a batch, not the stages behind it.
void addLoaderCalls(HostSet& hostSet, std::vector<InputOp>& ops) {
  KeyTable index;
  std::vector<InputOp> calls;
  for (const HostId host : hostSet.hosts()) {
    for (const Tally& tally : hostSet.model().measurements(host).tallies) {
      const Role& role = hostSet.roles()[tally.longest];
      if (tally.activity != Activity::kInput ||
          role.has(trait::kTensorFlowOp | trait::kGetNext | trait::kPythonFrame)) {
        continue;
      }
      InputOp& call = itemFor(role.label, index, calls);
      call.name = hostSet.trace().strings[role.label];
      call.add(OpSums::of(tally));
      call.self = call.total;
    }
  }
  ops.insert(ops.end(), calls.begin(), calls.end());
}

Table inputOps(HostSet& hostSet) {
  std::vector<InputOp> ops;
  for (const OpRow& op : hostSet.ops().frameworkOps) {
    if (!op.onDevice && stageOf(op) != kUnknownStage) ops.push_back({op, op.name, stageOf(op)});
  }
  addLoaderCalls(hostSet, ops);
  sortBy(ops, [](const InputOp& op) { return -op.self; });
  std::array<double, kStageNames.size()> stageUs{};
  double allUs = 0;
  for (const InputOp& op : ops) {
    stageUs[op.stage] += toMicros(op.self);
    allUs += toMicros(op.self);
  }

  Table table("Input ops",
              "opName|Input Op|s\ncount|Count\ntimeInMs|Total Time (in ms)\n"
              "timeInPercent|Total Time (as % of total input-processing time)\n"
              "selfTimeInMs|Total Self Time (in ms)\n"
              "selfTimeInPercent|Total Self Time (as % of total input-processing time)\n"
              "category|Category|s");
  for (const InputOp& op : ops) {
    table.row(op.event).text(op.name);
    table.numbers({op.count, toMillis(op.total), toMicros(op.total) / allUs, toMillis(op.self),
                   toMicros(op.self) / allUs});
    table.text(kStageNames[op.stage]);
  }
  return table.property("enqueue_us", stageUs[kEnqueue], 3)
      .property("demanded_file_read_us", stageUs[kDemandedRead], 3)
      .property("advanced_file_read_us", stageUs[kAdvancedRead], 3)
      .property("preprocessing_us", stageUs[kPreprocessing], 3)
      .property("unclassified_nonequeue_us", stageUs[kUnknownStage], 3);
}

Table tips() {
  Table table("What to try", "link||s");
  for (const char* tip : {
           "Prefetch, so that the next batch is prepared while this step runs.",
           "Prepare batches in parallel: num_parallel_calls in tf.data, num_workers in PyTorch.",
           "Read several files at once, in large pieces.",
           "Do the preprocessing that never changes once, ahead of training, or cache it.",
           "Copy to the device from pinned memory, in a few large transfers.",
       }) {
    table.row().text(tip);
  }
  return table;
}

Report run(HostSet& hostSet, const ToolOptions&) {
  const StepSummary summary(hostSet);
  Report report{.mainTable = 1};
  report.tables.emplace_back("", "");
  report.tables.push_back(summary.table(hostSet));
  report.tables.push_back(inputOps(hostSet));
  report.tables.push_back(tips());
  report.tables.push_back(diagnosticsTable(stepWarnings(hostSet)));
  return report;
}

std::string_view missing(HostSet& hostSet) {
  return hostSet.threadsHave(trait::kIterator | trait::kInput) ? std::string_view()
                                                               : missingSteps(hostSet);
}

}  // namespace

extern const Tool kInputPipeline{"input_pipeline_analyzer", "Input pipeline", missing, run};

}  // namespace tracelane
