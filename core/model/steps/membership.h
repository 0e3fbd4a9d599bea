#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/base/paged_array.h"
#include "core/model/steps/step.h"

namespace tracelane {

// The step of every slice, in four bytes each. An event is in the step of the marker around it,
// else of the event that launched or produced it, else of the time when it ran.
class Membership {
 public:
  explicit Membership(EventId idCount);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership();

  // It may pause, and goes on where it stopped.
  void assign(const Trace& trace, const Roles& roles, HostId host, const HostSteps& steps);
  // Paused work holds times, which a move of the hosts outdates.
  void dropPausedWork();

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

  std::map<HostId, std::unique_ptr<Assigner>> paused_;
  PagedArray<uint32_t> cells_;
};

}  // namespace tracelane
