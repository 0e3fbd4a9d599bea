#include "core/dialects/classifier.h"

#include "core/base/text.h"
#include "core/dialects/op_name.h"

namespace tracelane {
namespace {

const ArgField** slotFor(Role& role, Field field) {
  switch (field) {
    case Field::kCorrelation:
      return &role.correlation;
    case Field::kStepGroup:
      return &role.group;
    case Field::kProducerId:
      return &role.producerId;
    case Field::kProducerType:
      return &role.producerType;
    case Field::kConsumerId:
      return &role.consumerId;
    case Field::kConsumerType:
      return &role.consumerType;
    default:
      return nullptr;
  }
}

bool namesCollective(const Name& name) {
  return name.means(Meaning::kCollective) && !name.means(Meaning::kAroundCollective);
}

Activity deviceActivity(const Name& name, const Name& category) {
  if (category.means(Meaning::kControlFlow)) return Activity::kNone;
  if (name.means(Meaning::kCopyToDevice)) return Activity::kCopyIn;
  if (name.means(Meaning::kCopyFromDevice)) return Activity::kCopyOut;
  if (name.means(Meaning::kCopyOnDevice)) return Activity::kCopyWithin;
  if (category.means(Meaning::kCopyWait) && !name.means(Meaning::kCollective))
    return Activity::kCopyWait;
  if (category.means(Meaning::kInfeed)) return Activity::kCopyIn;
  if (category.means(Meaning::kOutfeed)) return Activity::kCopyOut;
  const bool communicates = category.means(Meaning::kCollective) ||
                            category.means(Meaning::kTransferInstruction) ||
                            name.means(Meaning::kStageTransfer) || namesCollective(name);
  return communicates ? Activity::kCollective : Activity::kCompute;
}

Activity taskActivity(const Name& type) {
  if (type.means(Meaning::kComputingTask)) return Activity::kCompute;
  if (type.means(Meaning::kHostCopyTask)) return Activity::kCopyIn;
  // The others wait, signal, or are pieces of a collective that has its own event.
  return type.means(Meaning::kDeviceCopyTask) ? Activity::kCopyWithin : Activity::kNone;
}

// For an instruction that XLA runs on the CPU.
Activity instructionActivity(const Name& name) {
  if (name.means(Meaning::kControlFlow)) return Activity::kHostOther;
  return name.means(Meaning::kCollective) || name.means(Meaning::kCpuInstructionCollective)
             ? Activity::kHostCollective
             : Activity::kXlaOp;
}

Activity opActivity(const Name& name) {
  if (name.means(Meaning::kInputOp)) return Activity::kInput;
  if (name.means(Meaning::kHostCopyOp)) return Activity::kHostCopyIn;
  if (name.means(Meaning::kSyncOp)) return Activity::kSync;
  return name.means(Meaning::kCollectiveOp) ? Activity::kHostCollective : Activity::kOp;
}

Activity frameActivity(const Name& name) {
  if (name.means(Meaning::kInputFrame)) return Activity::kInput;
  if (name.means(Meaning::kWaiting)) return Activity::kWait;
  return name.means(Meaning::kSyncFrame) ? Activity::kSync : Activity::kHostOther;
}

// For the user's annotations and the frameworks' own.
Activity scopeActivity(const Name& name) {
  if (name.means(Meaning::kDispatchScope)) return Activity::kNone;
  if (name.means(Meaning::kWrapsFunction)) return Activity::kHostOther;
  if (name.means(Meaning::kCompilation) || name.means(Meaning::kGraphCapture))
    return Activity::kCompile;
  if (name.means(Meaning::kTensorTransfer)) return Activity::kHostOther;
  // A runtime's C++ scopes use the same words for other things.
  const bool isUsers = !contains(name.text(), "::");
  if (name.means(Meaning::kInputScope) && (isUsers || name.means(Meaning::kRuntimeInputScope))) {
    return Activity::kInput;
  }
  if (name.means(Meaning::kQueuesCollective)) return Activity::kLaunch;
  if (namesCollective(name) || name.means(Meaning::kBarrier) ||
      name.means(Meaning::kStageTransfer)) {
    return Activity::kHostCollective;
  }
  if (name.means(Meaning::kWaiting)) return Activity::kWait;
  return name.means(Meaning::kSyncScope) ? Activity::kSync : Activity::kHostOther;
}

Activity hostActivity(const Role& role, const Name& name, const OpName& op) {
  if (role.has(trait::kNotWork | trait::kStepRoot | trait::kServerIteration | trait::kMemory |
               trait::kMemorySegment))
    return Activity::kNone;
  if (role.has(trait::kKernel) && !role.has(trait::kCorrelated)) return Activity::kHostOther;
  if (role.has(trait::kPythonFrame)) return frameActivity(name);
  if (role.has(trait::kCorrelated)) {
    return name.means(Meaning::kSyncCall) ? Activity::kSync : Activity::kLaunch;
  }
  if (role.has(trait::kHloOp)) return instructionActivity(name);
  if (role.has(trait::kTorchOp)) return opActivity(name);
  return role.has(trait::kTensorFlowOp) ? opActivity(Name(op.type)) : scopeActivity(name);
}

Activity remembered(KeyTable& known, uint64_t key, auto decide) {
  if (known.slot(key) == nullptr) known.add(key, static_cast<uint32_t>(decide()));
  return static_cast<Activity>(known.find(key));
}

bool repeatsOtherLines(const Name& line) {
  return line.means(Meaning::kScopeSummaryLine) || line.means(Meaning::kFrameworkOpSummaryLine) ||
         line.means(Meaning::kModuleSummaryLine) || line.means(Meaning::kOpSummaryLine) ||
         line.means(Meaning::kOtherSummaryLine);
}

}  // namespace

Classifier::Classifier(const Trace& trace) : trace_(&trace) {
  for (size_t field = 0; field < static_cast<size_t>(Field::kCount); ++field) {
    for (const FieldKey& key : keysOf(static_cast<Field>(field))) {
      Role unused;
      if (key.traits == 0 && slotFor(unused, key.field) == nullptr) continue;
      keyIndex_.add(trace.strings.find(key.key), static_cast<uint32_t>(keys_.size()));
      keys_.push_back(key);
    }
  }
}

Role Classifier::classify(const Event& example) {
  const EventType& type = trace_->types[example.type];
  const Name name(trace_->name(example));
  const uint32_t named = nameIndex_.indexOf(pairKey(type.category, type.name));
  if (named == traitsOfNames_.size())
    traitsOfNames_.push_back(traitsOfCategory(trace_->strings[type.category]) | traitsOfName(name));
  Role role{.traits = traitsOfNames_[named], .label = type.name};
  for (const ArgField& field : type.fields) {
    const uint32_t index = keyIndex_.find(field.tag.key);
    if (index == KeyTable::kAbsent) continue;
    role.traits |= keys_[index].traits;
    if (const ArgField** slot = slotFor(role, keys_[index].field)) *slot = &field;
  }
  if (role.has(trait::kStepRoot)) {
    role.traits &= ~(name.means(Meaning::kImplicitRoot) ? trait::kStepRoot : trait::kTorchOp);
  }
  if (role.group == nullptr && role.has(trait::kStepArgument))
    role.group = findField(*trace_, example.type, Field::kStepArgument);
  if (role.has(trait::kServerIteration)) role.traits &= ~trait::kTorchOp;
  if (role.has(trait::kPythonFrame)) role.traits &= ~(trait::kOptimizer | trait::kCallsCollective);
  if (role.has(trait::kTorchOp) && !role.has(trait::kLocalKernel) && namesCollective(name))
    role.traits |= trait::kCallsCollective;
  if (role.has(trait::kDirectedCopy)) role.traits &= ~trait::kKernel;
  if (role.has(trait::kTypedTask)) {
    const Activity task = taskActivity(Name(fieldOf(*trace_, example, Field::kTaskType).text()));
    if (task == Activity::kCompute) role.traits |= trait::kKernel | trait::kMayOverlap;
    if (task == Activity::kNone) role.traits |= trait::kNotWork;
  }
  // The shape of an allocation is no op's input.
  if (role.has(trait::kMemory)) role.traits &= ~trait::kShapes;
  if (role.has(trait::kNotWork)) role.traits = trait::kNotWork;

  const bool mayBeOp =
      !role.has(trait::kTorchOp | trait::kPythonFrame | trait::kHloOp | trait::kKernel |
                trait::kNotWork | trait::kAnnotation | trait::kServerIteration);
  const OpName op = mayBeOp ? parseOpName(fullName(*trace_, example)) : OpName{};
  if (op.kind != OpName::Kind::kNone) role.traits |= trait::kTensorFlowOp;
  role.onHost =
      remembered(hostActivities_, pairKey(mixHash(hashBytes(op.type), role.traits), named),
                 [&] { return hostActivity(role, name, op); });
  if (role.onHost == Activity::kInput) role.traits |= trait::kInput;
  return role;
}

Activity Classifier::onDevice(const Role& role, const Event& example) {
  if (role.has(trait::kNotWork | trait::kMemory)) return Activity::kNone;
  if (role.has(trait::kCollective)) return Activity::kCollective;
  if (role.has(trait::kLocalKernel)) return Activity::kCompute;
  if (role.has(trait::kTypedTask))
    return taskActivity(Name(fieldOf(*trace_, example, Field::kTaskType).text()));
  // A copy of a host's wait, on the device's own line.
  if (role.onHost == Activity::kSync && role.has(trait::kCorrelated) && !role.has(trait::kKernel))
    return Activity::kNone;
  const ArgValue category = fieldOf(*trace_, example, Field::kHloCategory);
  // A kernel has a type for each op that launches it.
  const uint64_t key = pairKey(category.textId(), trace_->types.name(example.type));
  return remembered(deviceActivities_, key, [&] {
    return deviceActivity(Name(trace_->name(example)), Name(category.text()));
  });
}

Activity copyActivityOf(const Trace& trace, const Event& event) {
  const Name direction(fieldOf(trace, event, Field::kCopyDirection).text());
  if (direction.means(Meaning::kCopyToDevice)) return Activity::kCopyIn;
  return direction.means(Meaning::kCopyFromDevice) ? Activity::kCopyOut : Activity::kCopyWithin;
}

TrackUse useOf(const Trace& trace, const Track& track) {
  if (track.derived || track.kind == TrackKind::kCounter || track.kind == TrackKind::kFlow) {
    return TrackUse::kNone;
  }
  const Name name(track.name);
  if (means(trace.processes[track.process].name, Meaning::kSummaryProcess)) return TrackUse::kNone;
  if (name.means(Meaning::kStageLine)) return TrackUse::kStream;
  if (name.means(Meaning::kStepLine)) return TrackUse::kSteps;
  const ProcessKind kind = trace.processes[track.process].kind;
  if (kind == ProcessKind::kTpu) {
    if (name.means(Meaning::kModuleLine)) return TrackUse::kModules;
    const bool runsOps = name.means(Meaning::kOpLine) && track.kind != TrackKind::kAsync;
    return runsOps ? TrackUse::kStream : TrackUse::kNone;
  }
  if (repeatsOtherLines(name)) return TrackUse::kNone;
  return kind == ProcessKind::kGpu ? TrackUse::kStream : TrackUse::kThread;
}

bool mayNameCollective(std::string_view text) {
  const Name name(text);
  return name.means(Meaning::kCollective) || name.means(Meaning::kBarrier) ||
         name.means(Meaning::kCpuInstructionCollective);
}

}  // namespace tracelane
