#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/model/account/host_account.h"
#include "core/model/links/flows.h"
#include "core/model/memory/memory_use.h"
#include "core/model/ops/op_origins.h"

namespace tracelane {

class Owners;

// One step of one host, with the account of its time.
struct MeasuredStep {
  const Step* step;
  const TimeSplit* split;
  StepIndex index;
  // So many of its launches have no kernel that its account says nothing.
  bool lostKernels = false;

  [[nodiscard]] Picos duration() const { return step->window.duration(); }
};

// What follows from a trace without being in its files. Each part is worked out when it is first
// asked for, and then kept. Making one costs nothing. The passes over all events may pause.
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
  // As the markers give them, which is quick.
  const HostSteps& markedSteps(HostId host);
  // The same, settled: with their kinds, windows and periods.
  const HostSteps& steps(HostId host);
  const Membership& membership(HostId host);
  ProgramFiles& programs();
  OpOrigins& origins(HostId host);
  std::span<const Allocator> allocators(HostId host);
  const HostTallies& tallies(HostId host);
  const HostAccount& account(HostId host);
  // Of all hosts that have been asked for. See owners/owners.h.
  const Owners& owners(HostId host);
  std::vector<MeasuredStep> measuredSteps(HostId host);
  // For a caller that wants to watch the pass, or to narrow it.
  TallyPass newTallyPass(HostId host, TallyPass::Options options);

  // How much of the passes over all events is done, from 0 to 1.
  [[nodiscard]] double analysedShare() const;
  // Throws for an id that a caller made up.
  void checkHost(HostId host) const;
  // Use this in place of `Trace::setClocks`, so that steps move with their hosts.
  void setClocks(std::span<const HostClock> clocks);

 private:
  struct OfHost {
    std::unique_ptr<HostSteps> steps;
    bool assigned = false;
    bool settled = false;
    std::unique_ptr<Flows> flows;
    std::unique_ptr<OpOrigins> origins;
    std::optional<std::vector<Allocator>> allocators;
    std::unique_ptr<TallyPass> pausedTallies;
    std::unique_ptr<HostTallies> tallies;
    std::unique_ptr<AccountPass> pausedAccount;
    std::unique_ptr<HostAccount> account;
    bool hasTracks = false;
  };

  Trace* trace_;
  std::unique_ptr<Roles> roles_;
  std::unique_ptr<ProgramFiles> programs_;
  std::unique_ptr<Membership> membership_;
  std::shared_ptr<Owners> owners_;
  std::vector<OfHost> hosts_;
};

}  // namespace tracelane
