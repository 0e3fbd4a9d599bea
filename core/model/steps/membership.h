#pragma once

#include <vector>

#include "core/model/steps/step.h"

namespace tracelane {

// The step of every slice, in four bytes each. An event is in the step of the marker around it,
// else of the event that launched or produced it, else of the time when it ran.
class Membership {
 public:
  explicit Membership(EventId idCount) : cells_(idCount) {}

  // Also sets each step's window and reach.
  void assign(const Trace& trace, const Roles& roles, HostId host, HostSteps& steps);

  [[nodiscard]] StepIndex step(EventId id) const { return (cells_[id] & kStepBits) - 1; }
  // False where only the clock ties the event to its step, as for a prefetching thread.
  [[nodiscard]] bool isLinked(EventId id) const { return (cells_[id] & kLinked) != 0; }

 private:
  class Assigner;

  // A cell holds the step's index plus one or, while it is being worked out, the id of the event
  // that it follows.
  static constexpr uint32_t kFollows = 1U << 31;
  static constexpr uint32_t kLinked = 1U << 30;
  static constexpr uint32_t kStepBits = kLinked - 1;

  void resolve(const Track& track);
  void setWindows(const Trace& trace, const Roles& roles, HostId host, HostSteps& steps) const;

  std::vector<uint32_t> cells_;
};

}  // namespace tracelane
