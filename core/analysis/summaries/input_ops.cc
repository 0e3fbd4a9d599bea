#include "core/analysis/summaries/input_ops.h"

#include "core/base/ordering.h"

namespace tracelane {
namespace {

InputStage stageOf(const OpRow& op) {
  if (means(op.type, Meaning::kHostCopyOp)) return InputStage::kEnqueue;
  if (op.type != kDatasetOpType) return InputStage::kUnknown;
  if (!means(op.name, Meaning::kFileReader)) return InputStage::kPreprocessing;
  return means(op.name, Meaning::kReadsAhead) ? InputStage::kAdvancedRead
                                              : InputStage::kDemandedRead;
}

// Outside tf.data, what is known is the call that waits for a batch, not the stages behind it.
void addLoaderCalls(HostSet& hostSet, std::vector<InputOp>& ops) {
  KeyTable index;
  std::vector<InputOp> calls;
  for (const HostId host : hostSet.hosts()) {
    for (const Tally& tally : hostSet.tallies(host).tallies) {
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

}  // namespace

std::vector<InputOp> findInputOps(HostSet& hostSet) {
  std::vector<InputOp> ops;
  for (const OpRow& op : hostSet.ops().frameworkOps) {
    if (!op.onDevice && stageOf(op) != InputStage::kUnknown)
      ops.push_back({op, op.name, stageOf(op)});
  }
  addLoaderCalls(hostSet, ops);
  sortBy(ops, [](const InputOp& op) { return -op.self; });
  return ops;
}

std::string_view InputOp::stageName() const {
  switch (stage) {
    case InputStage::kEnqueue:
      return "Enqueue";
    case InputStage::kDemandedRead:
      return "Demanded file read";
    case InputStage::kAdvancedRead:
      return "Advanced file read";
    case InputStage::kPreprocessing:
      return "Preprocessing";
    default:
      return "Unknown";
  }
}

}  // namespace tracelane
