#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/key_table.h"
#include "core/dialects/server_iterations.h"
#include "core/model/roles.h"

namespace tracelane {

// A position in one host's list of steps.
using StepIndex = uint32_t;
constexpr StepIndex kNoStep = UINT32_MAX;

struct Step {
  std::string name;
  // What its marker calls it, such as "train" or "decode". Empty where the marker is only "step".
  StringId markerKind = kEmptyString;
  IterationSize size;
  // The program's own.
  std::optional<int64_t> number;
  HostId host = 0;
  bool inferred = false;
  // The marker, or the event whose repeats gave the step away.
  EventId event = kNoEvent;
  TimeRange span;

  // These are set once the host's steps are settled.

  // Steps of one kind are compared with each other: the marker's kind, and what else they hold.
  StringId kind = kEmptyString;
  // The time that its account covers: from when a device could start on it, until it is done.
  TimeRange window;
  // The span, and all device work of the step.
  TimeRange reach;
  // From its window's start to the next one's. The window's length where no step follows.
  Picos period = 0;
  bool hasNext = false;

  // By its name or its number.
  [[nodiscard]] bool isCalled(std::string_view text) const;
};

constexpr std::string_view kStepMarkerAdvice =
    "Wrap each step in jax.profiler.StepTraceAnnotation or tf.profiler.experimental.Trace, or call "
    "step() on the PyTorch profiler.";

// One device's own span for a step that was read off the devices.
struct DeviceSpan {
  DeviceIndex device;
  StepIndex step;
  TimeRange span;
};

enum class StepSource { kNone, kHostMarkers, kArguments, kStepLines, kInferred };

struct HostSteps {
  StepSource source = StepSource::kNone;
  // By start.
  std::vector<Step> steps;
  // The step of each marker, by its event id.
  KeyTable markers;
  // The step of each of the file's own "group_id" values.
  KeyTable groups;
  // Where the markers or the repeats are.
  std::vector<TrackId> homeTracks;
  // Whether the steps were read off a device rather than a thread.
  bool onDevice = false;
  std::vector<DeviceSpan> deviceSpans;

  [[nodiscard]] bool isHome(TrackId track) const;
  // The last step to start at or before a time.
  [[nodiscard]] StepIndex lastStartedBy(Picos time) const;
  // The step that an event lies in, judging by its times alone.
  [[nodiscard]] StepIndex around(const Event& event) const;
};

// "train 3" gives "train". Empty where the name says no more than "step".
StringId kindInName(Trace& trace, std::string_view name);

// From the user's markers, else from lines of steps. The source is kNone where there are neither.
HostSteps readStepMarkers(Trace& trace, const Roles& roles, HostId host);
// From an argument that gives many events the number of their step.
HostSteps readStepArguments(Trace& trace, const Roles& roles, HostId host);
// From the event that repeats most regularly and takes the most time.
HostSteps inferSteps(const Trace& trace, const Roles& roles, HostId host);

}  // namespace tracelane
