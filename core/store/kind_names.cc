#include "core/store/kind_names.h"

namespace tracelane {

// No switch here has a default, so the compiler reports an enumerator without a name.
const char* nameOf(ClockMethod method) {
  switch (method) {
    case ClockMethod::kNone:
      return "none";
    case ClockMethod::kWallClock:
      return "wall-clock";
    case ClockMethod::kCollectives:
      return "collectives";
    case ClockMethod::kStep:
      return "step";
    case ClockMethod::kManual:
      return "manual";
  }
  return "";
}

const char* nameOf(ProcessKind kind) {
  switch (kind) {
    case ProcessKind::kHost:
      return "host";
    case ProcessKind::kGpu:
      return "gpu";
    case ProcessKind::kTpu:
      return "tpu";
    case ProcessKind::kOther:
      return "other";
  }
  return "";
}

const char* nameOf(TrackKind kind) {
  switch (kind) {
    case TrackKind::kSlices:
      return "slices";
    case TrackKind::kAsync:
      return "async";
    case TrackKind::kCounter:
      return "counter";
    case TrackKind::kFlow:
      return "flow";
    case TrackKind::kUntimed:
      return "untimed";
  }
  return "";
}

}  // namespace tracelane
