#pragma once

#include <string_view>
#include <vector>

#include "core/base/key_table.h"
#include "core/dialects/activity.h"
#include "core/dialects/dialect.h"

namespace tracelane {

// What a type of event means to the analyses. It is decided once per type, not per event.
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

// Applies the dialects to one trace's events.
class Classifier {
 public:
  explicit Classifier(const Trace& trace);

  // All but `onDevice`, which most types never need.
  [[nodiscard]] Role classify(const Event& example);
  [[nodiscard]] Activity onDevice(const Role& role, const Event& example);

 private:
  const Trace* trace_;
  // By the id of a key: its place in `keys_`.
  KeyTable keyIndex_;
  std::vector<FieldKey> keys_;
  // Many types share a name, above all across hosts, and matching one is slow.
  KeyTable nameIndex_;
  std::vector<Traits> traitsOfNames_;
  KeyTable hostActivities_;
  KeyTable deviceActivities_;
};

// The role's activity on a thread, unless this one event says otherwise.
inline Activity hostActivityOf(const Trace& trace, const Role& role, const Event& event) {
  const bool traces =
      role.has(trait::kMayTrace) &&
      means(fieldOf(trace, event, Field::kFunctionCallKind).text(), Meaning::kTracedCall);
  return traces ? Activity::kCompile : role.onHost;
}

// For an event with the trait kDirectedCopy.
Activity copyActivityOf(const Trace& trace, const Event& event);

TrackUse useOf(const Trace& trace, const Track& track);
// A quick test that every collective's name passes, on a host or on a device.
bool mayNameCollective(std::string_view name);

}  // namespace tracelane
