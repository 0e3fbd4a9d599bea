#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/key_table.h"
#include "core/model/roles.h"

namespace tracelane {

// A position in one host's list of steps.
using StepIndex = uint32_t;
constexpr StepIndex kNoStep = UINT32_MAX;

struct Step {
  std::string name;
  // Steps of one kind, such as "train", are compared with each other.
  StringId kind = kEmptyString;
  // The program's own.
  std::optional<int64_t> number;
  HostId host = 0;
  bool inferred = false;
  // The marker, or the event whose repeats gave the step away.
  EventId event = kNoEvent;
  TimeRange span;
  // The time that breakdowns cover. It is the span, except where the host only queues work and
  // runs far ahead: then it is the time that the device gave to the step.
  TimeRange window;
  // The span, and all device work of the step.
  TimeRange reach;

  // By its name or its number.
  [[nodiscard]] bool isCalled(std::string_view text) const;
};

constexpr std::string_view kStepMarkerAdvice =
    "Wrap each step in jax.profiler.StepTraceAnnotation or tf.profiler.experimental.Trace, or call "
    "step() on the PyTorch profiler.";

enum class StepSource { kNone, kHostMarkers, kStepLines, kInferred };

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

  [[nodiscard]] bool isHome(TrackId track) const;
  // The last step to start at or before a time.
  [[nodiscard]] StepIndex lastStartedBy(Picos time) const;
  // The step that an event lies in, judging by its times alone.
  [[nodiscard]] StepIndex around(const Event& event) const;
};

// From the user's markers, else from lines of steps. The source is kNone where there are neither.
HostSteps readStepMarkers(Trace& trace, const Roles& roles, HostId host);
// From the event that repeats most regularly and takes the most time.
HostSteps inferSteps(const Trace& trace, const Roles& roles, HostId host);

}  // namespace tracelane
