#pragma once

#include <vector>

#include "core/derive/derived.h"

namespace tracelane {

// The time that the events of one label take in a step.
struct LabelTime {
  StringId label = kEmptyString;
  bool onDevice = false;
  // Whether any of them is tied to the step by more than the clock.
  bool linked = false;
  // An event inside another of its label counts once.
  Picos total = 0;
  Picos self = 0;
  Event longest{.duration = -1};

  [[nodiscard]] uint64_t key() const { return uint64_t{label} * 2 + (onDevice ? 1 : 0); }
};

class StepContents {
 public:
  enum class DeviceWork {
    // What the step launched, whenever it ran.
    kLaunched,
    // What ran during its window, whichever step launched it.
    kInWindow,
  };

  // kNoStep takes the whole host. Markers are left out.
  StepContents(Derived& derived, HostId host, StepIndex step, DeviceWork deviceWork);

  [[nodiscard]] const std::vector<LabelTime>& labels() const { return labels_; }
  // 0 for a label that is absent.
  [[nodiscard]] Picos totalOf(uint64_t key) const;

 private:
  KeyTable index_;
  std::vector<LabelTime> labels_;
};

}  // namespace tracelane
