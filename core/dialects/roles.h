#pragma once

// What each type of event means to the analyses. It is decided once per type, not per event.

#include <vector>

#include "core/dialects/activity.h"
#include "core/store/trace.h"

namespace tracelane {

using Traits = uint32_t;

namespace trait {
// Step markers, from the surest to the least sure.
constexpr Traits kStepRoot = 1 << 0;
constexpr Traits kStepNumber = 1 << 1;
constexpr Traits kStepName = 1 << 2;
// The file says which step the event is in.
constexpr Traits kGrouped = 1 << 3;

// Ends of links.
constexpr Traits kCorrelated = 1 << 4;
constexpr Traits kProducer = 1 << 5;
constexpr Traits kConsumer = 1 << 6;
constexpr Traits kExecutor = 1 << 7;
constexpr Traits kGetNext = 1 << 8;
constexpr Traits kRegionStart = 1 << 9;
constexpr Traits kRegionStop = 1 << 10;
constexpr Traits kOtherFlow = 1 << 11;

constexpr Traits kTensorFlowOp = 1 << 12;
constexpr Traits kTorchOp = 1 << 13;
constexpr Traits kHloOp = 1 << 14;
// Names the framework op that launched it.
constexpr Traits kNamesOp = 1 << 15;
constexpr Traits kKernel = 1 << 16;
constexpr Traits kShapes = 1 << 17;
constexpr Traits kCollective = 1 << 18;
constexpr Traits kMemory = 1 << 19;
constexpr Traits kIterator = 1 << 20;
constexpr Traits kElementHandoff = 1 << 21;
constexpr Traits kPythonFrame = 1 << 22;
constexpr Traits kEagerCall = 1 << 23;
constexpr Traits kInput = 1 << 24;
// The recording's own span, its overhead, or a copy of another event.
constexpr Traits kNotWork = 1 << 25;

constexpr Traits kAnyMarker = kStepRoot | kStepNumber | kStepName;
constexpr Traits kAnyOp = kTensorFlowOp | kTorchOp | kHloOp;
}  // namespace trait

struct Role {
  Traits traits = 0;
  Activity onHost = Activity::kNone;
  Activity onDevice = Activity::kNone;
  // The name that events are compared by: its stem where the name itself does not repeat.
  StringId label = kEmptyString;

  const ArgField* correlation = nullptr;
  const ArgField* group = nullptr;
  const ArgField* producerId = nullptr;
  const ArgField* producerType = nullptr;
  const ArgField* consumerId = nullptr;
  const ArgField* consumerType = nullptr;

  [[nodiscard]] bool has(Traits any) const { return (traits & any) != 0; }
};

enum class TrackUse : uint8_t {
  // Counters, flows, and lines that repeat what others hold.
  kNone,
  kThread,
  kStream,
  // A line of step markers.
  kSteps,
  // A device's line of whole programs.
  kModules,
};

struct TrackRole {
  TrackUse use = TrackUse::kNone;
  // Of all its events together.
  Traits traits = 0;
  uint32_t linkSourceCount = 0;
};

struct HostRole {
  // The file's own tracks that hold events.
  std::vector<TrackId> tracks;
  Traits threadTraits = 0;
  Traits streamTraits = 0;
  bool hasStreams = false;
};

// Covers the tracks that the trace had when this was made.
class Roles {
 public:
  explicit Roles(Trace& trace);

  const Role& operator[](const Event& event) const { return types_[event.type]; }
  const TrackRole& operator[](const Track& track) const { return tracks_[track.id]; }
  [[nodiscard]] const HostRole& host(HostId id) const { return hosts_[id]; }
  [[nodiscard]] bool covers(const Track& track) const { return track.id < tracks_.size(); }

 private:
  std::vector<Role> types_;
  std::vector<TrackRole> tracks_;
  std::vector<HostRole> hosts_;
};

// What Roles would say of one track or event, without its pass over all the others.
TrackUse useOf(const Trace& trace, const Track& track);
Activity activityOf(const Trace& trace, const Event& event, bool onDevice);

// The name that an XSpace keeps beside the short one, or else the event's name.
std::string_view fullName(const Trace& trace, const Event& event);

// The bits of an id, equal for a number and for its spelling as text. 0 for a null field.
inline uint64_t idBits(const Trace& trace, const Event& event, const ArgField* field) {
  if (field == nullptr) return 0;
  if (field->tag.kind <= ArgKind::kUint) return field->bits(event.payload);
  const ArgValue value = trace.arg(event, field);
  return static_cast<uint64_t>(value.integer().value_or(static_cast<int64_t>(value.bits())));
}

}  // namespace tracelane
