#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/store/event_ref.h"
#include "core/store/trace.h"

namespace tracelane {

// What an argument or a property says, under one name for all writers. Dialects give the keys.
enum class Field : uint8_t {
  // These describe the work. Events that agree in all of them are summed as one.
  kLongName,
  kFrameworkOp,
  // The same, as TensorFlow wrote it until 2021.
  kFormerFrameworkOp,
  kHloOp,
  kHloModule,
  kHloCategory,
  kProgramId,
  kSourceLine,
  // The instruction that this one repeats.
  kOriginalInstruction,
  kIsEager,
  kFunctionCallKind,
  kEinsumEquation,
  // As text with the element types in it.
  kTensorShapes,
  // These three are JSON lists, with an item for each input.
  kInputShapes,
  kInputTypes,
  kInputValues,
  // The next five in one text.
  kLaunchDetails,
  kGrid,
  kBlock,
  kRegistersPerThread,
  kSharedBytes,
  kCollectiveType,
  kInputElements,
  kOutputElements,
  kElementType,
  kGroupSize,
  kGroupName,
  kCopyDirection,
  kTaskType,
  kElementCount,

  // These differ from event to event.
  kStepRoot,
  kStepNumber,
  kStepName,
  kStepGroup,
  kStepArgument,
  kGraphIteration,
  kGraphType,
  // Of one run of a program. It rises in the order of their dispatch.
  kRunId,
  kDeviceOrdinal,
  kCorrelation,
  // Of a record of a wait: the stream that waits, the one that it waits for, and the correlation of
  // the call that marked the place in that one.
  kWaitingStream,
  kAwaitedStream,
  kAwaitedMark,
  kProducerId,
  kProducerType,
  kConsumerId,
  kConsumerType,
  kPackedFlow,
  kBindId,
  kFlowIn,
  kFlowOut,
  kArrowId,
  kArrowBinding,
  kSequenceNumber,
  kForwardThread,
  kObjectId,
  kParentId,
  kElementId,
  kIsFunction,
  kFlops,
  kBytesAccessed,
  kOccurrences,
  kTotalPicos,
  kAllocatorName,
  kAllocatorDeviceType,
  kAllocatorDevice,
  kAddress,
  kBytesInUse,
  // Set aside for programs, beside `kBytesInUse`.
  kStackBytes,
  // Held by the allocator, `kBytesInUse` included.
  kPoolBytes,
  kFreeBytes,
  kLifetimePeakBytes,
  kFragmentation,
  // Negative for a free.
  kBytesChange,
  kRequestedBytes,
  kAllocatedBytes,
  kMemoryRegion,
  kDataTypeCode,
  // A frame on each line, innermost first. See allocation_stacks.h.
  kAllocationStack,
  kBlockCategory,
  kPredatesRecording,
  // What the driver could still have given.
  kDeviceFreeBytes,
  kMemoryStream,
  kIsExpandable,

  // Of a definition, a process or a host.
  kHloProto,
  kDeviceList,
  kDeviceName,
  kTpuName,
  kDeviceVendor,
  kCapabilityMajor,
  kCapabilityMinor,
  kCoreCount,
  kClockKilohertz,
  kBytesPerSecond,
  kPeakTeraflops,
  kPeakGigabytesPerSecond,
  kMatrixUnitUsePercent,
  kMemoryUsePercent,
  kCount,
};

constexpr bool describesWork(Field field) { return field < Field::kStepRoot; }

// Null where the type lacks it. Look it up once per type in a hot loop.
const ArgField* findField(const Trace& trace, TypeId type, Field field);
ArgValue fieldOf(const Trace& trace, const Event& event, Field field);
// Looks the event up again, unless all of its type have one value.
ArgValue fieldOf(const Trace& trace, const EventRef& event, Field field);
ArgValue propertyOf(const Trace& trace, std::span<const RawArg> properties, Field field);

// The name that an XSpace keeps beside the short one, or else the event's name.
std::string_view fullName(const Trace& trace, const EventRef& event);

// The bits of an id, equal for a number and for its spelling as text. 0 for a null field.
inline uint64_t idBits(const Trace& trace, const Event& event, const ArgField* field) {
  if (field == nullptr) return 0;
  if (field->tag.kind <= ArgKind::kUint) return argBits(event, *field);
  const ArgValue value = trace.arg(event, field);
  return static_cast<uint64_t>(value.integer().value_or(static_cast<int64_t>(value.bits())));
}

}  // namespace tracelane
