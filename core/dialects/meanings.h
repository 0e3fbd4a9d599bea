#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tracelane {

// What a name can say. Dialects give the names. Each group says which text it is asked of.
enum class Meaning : uint8_t {
  // Of work on a device.
  kCopyToDevice,
  kCopyFromDevice,
  kCopyOnDevice,
  // The spelling "H2D" for a copy to the device.
  kShortCopyToDevice,
  kSixteenBitKernel,
  kTensorCoreKernel,
  // Of an XLA opcode or category.
  kCopyWait,
  kCopyStart,
  kTransferInstruction,
  kControlFlow,
  kInfeed,
  kOutfeed,
  kRematerialized,

  // Of any event.
  kCollective,
  // A collective only on a thread.
  kBarrier,
  kCpuInstructionCollective,
  // It ends on the sender before it does on the receiver.
  kOneWayCollective,

  // The kinds of collective.
  kAllReduce,
  kAllGather,
  kReduceScatter,
  kAllToAll,
  kBroadcast,
  kSend,
  kReceive,
  kPermute,
  // A pipeline stage's hand-over to its neighbour.
  kStageTransfer,
  // It is named after a collective, and only does the local work around one.
  kAroundCollective,
  // What it is for.
  kEvaluation,
  kCheckpoint,
  kLogging,
  kGarbageCollection,
  kForwardPass,
  kBackwardPass,
  // The thread only sleeps or waits in it.
  kWaiting,

  // Of an op or its type.
  kInputOp,
  kHostCopyOp,
  kSyncOp,
  kCollectiveOp,
  kTensorCoreOp,
  kHostTransferOp,
  // It holds a backward op, and says nothing of its own.
  kBackwardWrapper,
  // A name for an op that the runtime does not know.
  kPlaceholderOp,
  kProgramWrapperOp,

  // Of a call into a device's runtime.
  kSyncCall,
  // It waits for all of a device's streams.
  kDeviceSyncCall,
  // It makes one stream wait for another.
  kStreamWaitCall,
  kAllocationCall,
  kGraphLaunchCall,

  // Of a Python frame.
  kInputFrame,
  kSyncFrame,
  // It is not in the user's own code.
  kLibraryFrame,

  // Of an annotation or a runtime's own scope.
  kDispatchScope,
  // The framework marks it as a step's root, but it is a call and not the user's step.
  kImplicitRoot,
  // The rest of the name is the user's function's, and means nothing here.
  kWrapsFunction,
  kProgramCall,
  // Queues one run of a program on one device.
  kProgramDispatch,
  kCompilation,
  // The rest of the name is a tensor's.
  kTensorTransfer,
  kInputScope,
  kRuntimeInputScope,
  kQueuesCollective,
  kSyncScope,
  kElementProduction,
  // A marker that says nothing of its step's kind.
  kPlainStep,
  kGraphCapture,
  kPythonCompiler,
  // A wait for other hosts that its thread sits out.
  kBlockingCollective,

  // Of a memory event.
  kAllocation,
  // An allocation or a free, by the sign of its size.
  kMemoryChange,

  // Of an iterator of a dataset.
  kFileReader,
  kReadsAhead,
  kFeedsDevice,

  // Of a track or a process.
  kStepLine,
  kModuleLine,
  kOpLine,
  kScopeSummaryLine,
  kFrameworkOpSummaryLine,
  kModuleSummaryLine,
  kOpSummaryLine,
  kOtherSummaryLine,
  kCoprocessor,
  // A process that is a device other than a GPU or a TPU.
  kOtherAccelerator,
  // It holds the collectives of the host's accelerator.
  kCollectiveProcess,
  kSummaryProcess,
  // A thread that stands for a stream of the device that its name starts with.
  kStageLine,

  // Of an arrow's category.
  kLaunchArrow,
  // Its ends carry a correlation too.
  kCorrelatedArrow,
  kBackwardArrow,
  // Where these are recorded, sequence numbers are not needed.
  kSequenceArrow,

  // Of a field's value.
  kTracedCall,
  kSixteenBitShapes,
  kComputingTask,
  kHostCopyTask,
  kDeviceCopyTask,
  kCount,
};

// A name, to be asked what it means.
class Name {
 public:
  explicit Name(std::string_view text) : text_(text) {}

  [[nodiscard]] bool means(Meaning meaning) const;
  [[nodiscard]] std::string_view text() const { return text_; }
  // The `spacedWords` of its start.
  [[nodiscard]] std::string_view words() const;

 private:
  std::string_view text_;
  mutable std::optional<std::string> words_;
};

inline bool means(std::string_view text, Meaning meaning) { return Name(text).means(meaning); }

}  // namespace tracelane
