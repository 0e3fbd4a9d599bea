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
  // Its operand and its result both have the size of the message.
  kSameSizeCollective,
  kAllReduce,
  // Each member sends all but its own share once.
  kExchange,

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
  kCopyCall,
  kKernelLaunchCall,

  // Of a Python frame.
  kInputFrame,
  kSyncFrame,

  // Of an annotation or a runtime's own scope.
  kDispatchScope,
  // The framework marks it as a step's root, but it is a call and not the user's step.
  kImplicitRoot,
  // The rest of the name is the user's function's, and means nothing here.
  kWrapsFunction,
  kProgramCall,
  kCompilation,
  // The rest of the name is a tensor's.
  kTensorTransfer,
  kInputScope,
  kRuntimeInputScope,
  kQueuesCollective,
  kSyncScope,
  kElementProduction,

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
  kNarrowTypes,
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
