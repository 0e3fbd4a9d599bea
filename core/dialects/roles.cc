#include "core/dialects/roles.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/key_table.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/scan.h"

namespace tracelane {
namespace {

struct KeyMeaning {
  std::string_view key;
  Traits traits;
  const ArgField* Role::*field = nullptr;
};

constexpr auto kKeyMeanings = std::to_array<KeyMeaning>({
    {"_r", trait::kStepRoot},
    {"step_num", trait::kStepNumber},
    {"step_name", trait::kStepName},
    {"group_id", trait::kGrouped, &Role::group},
    {"correlation_id", trait::kCorrelated, &Role::correlation},
    {"correlation", trait::kCorrelated, &Role::correlation},
    {"_p", trait::kProducer, &Role::producerId},
    {"_pt", 0, &Role::producerType},
    {"_c", trait::kConsumer, &Role::consumerId},
    {"_ct", 0, &Role::consumerType},
    {"flow", trait::kOtherFlow},
    {"bind_id", trait::kOtherFlow},
    {"Sequence number", trait::kOtherFlow},
    {"hlo_op", trait::kHloOp},
    {"hlo_category", trait::kHloOp},
    {"tf_op", trait::kNamesOp},
    {"level 0", trait::kNamesOp},
    {"kernel_details", trait::kKernel},
    {"Input Dims", trait::kShapes},
    {"Input dims", trait::kShapes},
    {"shape", trait::kShapes},
    {"Collective name", trait::kCollective},
    {"element_id", trait::kElementHandoff},
    {"is_func", trait::kEagerCall},
});

// TensorFlow marks these as roots itself. They are calls, not the user's steps.
constexpr std::string_view kImplicitRoots =
    "FunctionRun|SessionRun|RunGraph|ExecutorState::Process|EagerKernelExecute";
constexpr std::string_view kRepeatingLines =
    "TensorFlow Ops|TensorFlow Name Scope|Framework Ops|Framework Name Scope|XLA Ops|XLA "
    "Modules|Source code|Launch Stats|CUPTI overhead|Steps (inferred)";
// A rarer name is taken for one that carries a counter, such as "load_batch 17".
constexpr uint32_t kRepeatingNameCount = 3;

Traits traitsOfCategory(std::string_view category) {
  if (category.empty()) return 0;
  if (isAnyOf(category, "cpu_op|Operator")) return trait::kTorchOp;
  if (isAnyOf(category, "kernel|Kernel")) return trait::kKernel;
  if (category == "python_function") return trait::kPythonFrame;
  return isAnyOf(category, "Trace|overhead|gpu_user_annotation|cuda_sync") ? trait::kNotWork : 0;
}

Traits traitsOfName(std::string_view name) {
  if (name.starts_with('$')) return trait::kPythonFrame;
  if (name.starts_with("Iterator::")) return trait::kIterator;
  if (name == "ExecutorState::Process") return trait::kExecutor;
  if (name.starts_with("IteratorGetNext") && name.ends_with("::DoCompute")) return trait::kGetNext;
  if (name == "ThreadpoolListener::StartRegion") return trait::kRegionStart;
  if (name == "ThreadpoolListener::StopRegion") return trait::kRegionStop;
  if (isAnyOf(name, "MemoryAllocation|MemoryDeallocation|[memory]")) return trait::kMemory;
  const bool root = name.starts_with("ProfilerStep#") ||
                    isAnyOf(name, "TraceContext|BatchingSessionRun|ProcessBatch");
  return root ? trait::kStepRoot : 0;
}

Activity hostActivity(const Role& role, std::string_view name, const OpName& op) {
  if (role.has(trait::kNotWork | trait::kStepRoot | trait::kMemory)) return Activity::kNone;
  if (role.has(trait::kKernel) && !role.has(trait::kCorrelated)) return Activity::kHostOther;
  if (role.has(trait::kPythonFrame)) return pythonFrameActivity(name);
  if (role.has(trait::kCorrelated)) return runtimeCallActivity(name);
  if (role.has(trait::kHloOp)) return xlaCpuActivity(name);
  if (role.has(trait::kTorchOp)) return opActivity(name);
  return role.has(trait::kTensorFlowOp) ? opActivity(op.type) : annotationActivity(name);
}

class Classifier {
 public:
  explicit Classifier(const Trace& trace) : trace_(trace) {
    for (uint32_t i = 0; i < kKeyMeanings.size(); ++i) {
      meanings_.add(trace.strings.find(kKeyMeanings[i].key), i);
    }
  }

  [[nodiscard]] Role classify(const Event& example) const {
    const EventType& type = trace_.types[example.type];
    const std::string_view name = trace_.name(example);
    const std::string_view category = trace_.strings[type.category];
    Role role{.traits = traitsOfCategory(category) | traitsOfName(name), .label = type.name};
    for (const ArgField& field : type.fields) {
      const uint32_t index = meanings_.find(field.tag.key);
      if (index == KeyTable::kAbsent) continue;
      role.traits |= kKeyMeanings[index].traits;
      if (kKeyMeanings[index].field != nullptr) role.*kKeyMeanings[index].field = &field;
    }
    if (role.has(trait::kStepRoot)) {
      role.traits &= ~(isAnyOf(name, kImplicitRoots) ? trait::kStepRoot : trait::kTorchOp);
    }
    // The shape of an allocation is no op's input.
    if (role.has(trait::kMemory)) role.traits &= ~trait::kShapes;
    if (role.has(trait::kNotWork)) role.traits = trait::kNotWork;

    const bool mayBeOp = !role.has(trait::kTorchOp | trait::kPythonFrame | trait::kHloOp |
                                   trait::kKernel | trait::kNotWork) &&
                         category != "user_annotation";
    const OpName op = mayBeOp ? parseOpName(fullName(trace_, example)) : OpName{};
    if (op.kind != OpName::Kind::kNone) role.traits |= trait::kTensorFlowOp;
    role.onHost = hostActivity(role, name, op);
    if (role.onHost == Activity::kInput) role.traits |= trait::kInput;
    return role;
  }

  [[nodiscard]] Activity onDevice(const Role& role, const Event& example) {
    if (role.has(trait::kNotWork | trait::kMemory)) return Activity::kNone;
    if (role.has(trait::kCollective)) return Activity::kCollective;
    const ArgValue category = trace_.arg(example, "hlo_category");
    // A kernel has a type for each op that launches it.
    const uint64_t key = uint64_t{category.textId()} << 32 | trace_.types.name(example.type);
    if (deviceActivities_.slot(key) == nullptr) {
      deviceActivities_.add(
          key, static_cast<uint32_t>(deviceActivity(trace_.name(example), category.text())));
    }
    return static_cast<Activity>(deviceActivities_.find(key));
  }

 private:
  const Trace& trace_;
  KeyTable meanings_;
  KeyTable deviceActivities_;
};

}  // namespace

TrackUse useOf(const Trace& trace, const Track& track) {
  if (track.derived || track.kind == TrackKind::kCounter || track.kind == TrackKind::kFlow) {
    return TrackUse::kNone;
  }
  if (isAnyOf(track.name, "Steps|Sparse Core Steps")) return TrackUse::kSteps;
  const ProcessKind kind = trace.processes[track.process].kind;
  if (kind == ProcessKind::kTpu) {
    if (isAnyOf(track.name, "XLA Modules|Sparse Core Modules")) return TrackUse::kModules;
    return isAnyOf(track.name, "XLA Ops|Sparse Core Ops") && track.kind != TrackKind::kAsync
               ? TrackUse::kStream
               : TrackUse::kNone;
  }
  if (startsWithAny(track.name, kRepeatingLines)) return TrackUse::kNone;
  return kind == ProcessKind::kGpu ? TrackUse::kStream : TrackUse::kThread;
}

Activity activityOf(const Trace& trace, const Event& event, bool onDevice) {
  Classifier classifier(trace);
  const Role role = classifier.classify(event);
  return onDevice ? classifier.onDevice(role, event) : role.onHost;
}

std::string_view fullName(const Trace& trace, const Event& event) {
  const std::string_view name = trace.arg(event, "long_name").text();
  return name.empty() ? trace.name(event) : name;
}

Roles::Roles(Trace& trace)
    : types_(trace.types.size()), tracks_(trace.tracks().size()), hosts_(trace.hosts.size()) {
  Classifier classifier(trace);
  std::vector<uint32_t> counts(types_.size());
  std::vector<uint32_t> countsOnTrack(types_.size());
  std::vector<uint8_t> seenOnDevice(types_.size());
  std::vector<Event> examples;
  for (const Track& track : trace.tracks()) {
    if (track.derived || track.eventCount == 0) continue;
    examples.clear();
    forEachOfTypes(
        trace, track, [&](TypeId type) { return countsOnTrack[type]++ == 0; },
        [&](const Event& event) { examples.push_back(event); });

    TrackRole& summary = tracks_[track.id];
    summary.use = useOf(trace, track);
    bool stream = summary.use == TrackUse::kStream;
    for (const Event& event : examples) {
      Role& role = types_[event.type];
      const uint32_t count = std::exchange(countsOnTrack[event.type], 0);
      if (counts[event.type] == 0) role = classifier.classify(event);
      counts[event.type] += count;
      if (stream && std::exchange(seenOnDevice[event.type], 1) == 0) {
        role.onDevice = classifier.onDevice(role, event);
      }
      const Activity activity = stream ? role.onDevice : role.onHost;
      const bool collective =
          activity == Activity::kCollective || activity == Activity::kHostCollective;
      summary.traits |= (role.traits & ~trait::kCollective) | (collective ? trait::kCollective : 0);
      if (role.has(trait::kProducer | (stream ? 0 : trait::kCorrelated)))
        summary.linkSourceCount += count;
    }
    // PyTorch files the frames of a thread that it does not know under process 0, the first GPU's.
    if (stream && summary.traits == trait::kPythonFrame) {
      summary.use = TrackUse::kNone;
      stream = false;
    }
    HostRole& host = hosts_[track.host];
    host.tracks.push_back(track.id);
    if (summary.use == TrackUse::kThread) host.threadTraits |= summary.traits;
    if (stream) host.streamTraits |= summary.traits;
    host.hasStreams |= stream && summary.traits != trait::kNotWork;
  }

  const bool hasDevice = std::any_of(hosts_.begin(), hosts_.end(),
                                     [](const HostRole& host) { return host.hasStreams; });
  for (Role& role : types_) {
    // With a device, JAX's call of a program only prepares and queues it.
    if (hasDevice && role.onHost == Activity::kHostOther &&
        trace.strings[role.label].starts_with("PjitFunction(")) {
      role.onHost = Activity::kOp;
    }
  }

  KeyTable names;
  std::vector<uint32_t> nameCounts;
  for (size_t type = 0; type < types_.size(); ++type) {
    itemFor(types_[type].label, names, nameCounts) += counts[type];
  }
  for (Role& role : types_) {
    if (nameCounts[names.find(role.label)] >= kRepeatingNameCount) continue;
    role.label = trace.strings.intern(nameStem(trace.strings[role.label]));
  }
}

}  // namespace tracelane
