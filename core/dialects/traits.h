#pragma once

#include <cstdint>

namespace tracelane {

// What an event is, as far as its category, name and arguments tell.
using Traits = uint64_t;

namespace trait {

constexpr Traits bit(int position) { return Traits{1} << position; }

// Step markers, from the surest to the least sure.
constexpr Traits kStepRoot = bit(0);
constexpr Traits kStepNumber = bit(1);
constexpr Traits kStepName = bit(2);
// The file says which step the event is in.
constexpr Traits kGrouped = bit(3);

// Ends of links.
constexpr Traits kCorrelated = bit(4);
constexpr Traits kProducer = bit(5);
constexpr Traits kConsumer = bit(6);
constexpr Traits kExecutor = bit(7);
constexpr Traits kGetNext = bit(8);
constexpr Traits kRegionStart = bit(9);
constexpr Traits kRegionStop = bit(10);
constexpr Traits kOtherFlow = bit(11);

constexpr Traits kTensorFlowOp = bit(12);
constexpr Traits kTorchOp = bit(13);
constexpr Traits kHloOp = bit(14);
// Names the framework op that launched it.
constexpr Traits kNamesOp = bit(15);
constexpr Traits kKernel = bit(16);
constexpr Traits kShapes = bit(17);
constexpr Traits kCollective = bit(18);
constexpr Traits kMemory = bit(19);
constexpr Traits kIterator = bit(20);
constexpr Traits kElementHandoff = bit(21);
constexpr Traits kPythonFrame = bit(22);
constexpr Traits kEagerCall = bit(23);
constexpr Traits kInput = bit(24);
// The recording's own span, its overhead, or a copy of another event.
constexpr Traits kNotWork = bit(25);
// A range that the program named.
constexpr Traits kAnnotation = bit(26);
// A call of one module of a network.
constexpr Traits kModuleCall = bit(27);
// A call of a function that may have had to be traced first.
constexpr Traits kMayTrace = bit(28);
// Device work that is recorded as it ran, so that it may overlap its neighbours.
constexpr Traits kMayOverlap = bit(29);

// A server's iteration, whose name gives its kind and size.
constexpr Traits kServerIteration = bit(30);
// Has an argument that gives the number of its step.
constexpr Traits kStepArgument = bit(31);
// A call on a host. What it launches on a device is a collective.
constexpr Traits kCallsCollective = bit(32);
// A copy whose direction is an argument.
constexpr Traits kDirectedCopy = bit(33);
// A call that ought to make a device run a kernel.
constexpr Traits kLaunchesKernel = bit(34);
constexpr Traits kCopyCall = bit(35);
// Launches between these two are recorded into a graph, and run nothing.
constexpr Traits kCaptureStart = bit(36);
constexpr Traits kCaptureEnd = bit(37);
constexpr Traits kOutOfMemory = bit(38);
constexpr Traits kOptimizer = bit(39);
// A run of one compiled piece of a Python function.
constexpr Traits kCompiledRegion = bit(40);
// A kernel that only works on its own device, whatever its name and its caller say.
constexpr Traits kLocalKernel = bit(41);
// It names a device's task, and the task's type says what it is.
constexpr Traits kTypedTask = bit(42);
// An allocator takes a range of memory from its device, or gives one back.
constexpr Traits kMemorySegment = bit(43);

constexpr Traits kAnyMarker = kServerIteration | kStepRoot | kStepNumber | kStepName;
constexpr Traits kAnyOp = kTensorFlowOp | kTorchOp | kHloOp;

}  // namespace trait

}  // namespace tracelane
