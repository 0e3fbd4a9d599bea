// TensorFlow's runtime and tf.data. What it shares with JAX is in xla.cc.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::tensorFlow() {
  Dialect dialect;
  dialect.fields = {
      {Field::kFrameworkOp, "tf_op", trait::kNamesOp},
      {Field::kFrameworkOp, "level 0", trait::kNamesOp},
      {Field::kFormerFrameworkOp, "level 0"},
      {Field::kTensorShapes, "shape", trait::kShapes},
      {Field::kEinsumEquation, "equation"},
      {Field::kIsEager, "is_eager"},
      {Field::kIsFunction, "is_func", trait::kEagerCall},
      {Field::kFunctionCallKind, "tf_function_call", trait::kMayTrace},
      {Field::kGraphIteration, "iter_num"},
      {Field::kGraphType, "graph_type"},
      {Field::kObjectId, "id"},
      {Field::kParentId, "parent_id"},
      {Field::kElementId, "element_id", trait::kElementHandoff},
  };
  dialect.names = {
      {trait::kStepRoot, is({"TraceContext", "BatchingSessionRun", "ProcessBatch"})},
      {trait::kExecutor, is({"ExecutorState::Process"})},
      {trait::kIterator, startsWith({"Iterator::"})},
      {trait::kGetNext, startsWith({"IteratorGetNext"}), endsWith({"::DoCompute"})},
  };
  dialect.meanings = {
      {Meaning::kImplicitRoot, is({"FunctionRun", "SessionRun", "RunGraph",
                                   "ExecutorState::Process", "EagerKernelExecute"})},
      {Meaning::kDispatchScope,
       startsWith({"EagerExecute", "EagerLocalExecute", "EagerKernelExecute", "FunctionRun"})},
      {Meaning::kTracedCall, startsWith({"traced"})},
      {Meaning::kTensorTransfer, startsWith({"_send_", "_recv_"})},
      {Meaning::kInputScope, hasWords({"iterator get next"})},
      {Meaning::kRuntimeInputScope, startsWith({"IteratorGetNext"})},
      {Meaning::kInputOp, startsWith({"IteratorGetNext"})},
      {Meaning::kHostCopyOp, startsWith({"InfeedEnqueue", "MemcpyHToD"})},
      {Meaning::kHostTransferOp, endsWith({"XlaSendToHost", "XlaRecvFromHost"})},
      {Meaning::kCollective,
       hasWords({"collective reduce", "collective gather", "collective bcast"})},
      {Meaning::kCollectiveOp,
       startsWith({"CollectiveReduce", "CollectiveGather", "CollectiveBcast"})},
      {Meaning::kPlaceholderOp, is({"(null)", "dummy"})},
      {Meaning::kTensorCoreOp,
       endsWith({"Conv2D", "Conv2DBackpropFilter", "Conv2DBackpropInput", "Conv3D",
                 "DepthwiseConv2dNative", "NativeBackpropFilter", "NativeBackpropInput", "/MatMul",
                 "FusedMatMul", "/CudnnRNN", "XlaDot", "XlaDotV2"})},
      {Meaning::kTensorCoreOp,
       has({"BatchMatMul", "CudnnRNNV", "CudnnRNNForward", "CudnnRNNBackprop"})},
      {Meaning::kSixteenBitShapes, has({"half"})},
      {Meaning::kElementProduction, endsWith({"Produce"})},
      {Meaning::kFileReader, endsWith({"::TFRecord", "::TextLine", "::FixedLengthRecord",
                                       "::SSTable", "::RecordIO", "::ArrayRecord"})},
      {Meaning::kReadsAhead,
       has({"::MemoryReader", "::MemoryWriter", "::Interleave", "::Prefetch", "::ParallelMap"})},
      {Meaning::kFeedsDevice, is({"Iterator::Prefetch::Generator"})},
      {Meaning::kScopeSummaryLine, startsWith({"TensorFlow Name Scope"})},
      {Meaning::kFrameworkOpSummaryLine, startsWith({"TensorFlow Ops"})},
  };
  return dialect;
}

}  // namespace tracelane
