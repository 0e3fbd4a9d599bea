#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/model/account/host_measurements.h"
#include "core/model/links/flows.h"
#include "core/model/memory/memory_use.h"
#include "core/model/ops/op_origins.h"
#include "core/model/steps/membership.h"

namespace tracelane {

// One step of one host, with the account of its time.
struct MeasuredStep {
  const Step* step;
  const TimeSplit* split;
  StepIndex index;

  [[nodiscard]] Picos duration() const { return step->window.duration(); }
};

// What follows from a trace without being in its files. Each part is worked out when it is first
// asked for, and then kept. Making one costs nothing.
class RunModel {
 public:
  explicit RunModel(Trace& trace) : trace_(&trace), hosts_(trace.hosts.size()) {}

  // Adds steps, XLA modules and ops, framework ops, name scopes and memory in use to the trace.
  // Further calls do nothing.
  void addTracks();
  // Null for an event outside all steps. `track` is the event's.
  const Step* stepOf(const Track& track, const Event& event);
  std::vector<Flow> flowsOf(EventId id, FlowLookup lookup = FlowLookup::kAll);

  [[nodiscard]] const Trace& trace() const { return *trace_; }
  const Roles& roles();
  // Their windows and reaches are set only once `membership` has been asked for the host.
  const HostSteps& steps(HostId host);
  const Membership& membership(HostId host);
  OpOrigins& origins(HostId host);
  std::span<const Allocator> allocators(HostId host);
  const HostMeasurements& measurements(HostId host);
  std::vector<MeasuredStep> measuredSteps(HostId host);
  // Throws for an id that a caller made up.
  void checkHost(HostId host) const;

  // Use this in place of `Trace::setClocks`, so that steps move with their hosts.
  void setClocks(std::span<const HostClock> clocks);

 private:
  struct OfHost {
    std::unique_ptr<HostSteps> steps;
    bool assigned = false;
    std::unique_ptr<Flows> flows;
    std::unique_ptr<OpOrigins> origins;
    std::optional<std::vector<Allocator>> allocators;
    std::unique_ptr<HostMeasurements> measurements;
    bool hasTracks = false;
  };

  Trace* trace_;
  std::unique_ptr<Roles> roles_;
  std::unique_ptr<Membership> membership_;
  std::vector<OfHost> hosts_;
};

}  // namespace tracelane
