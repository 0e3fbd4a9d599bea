#pragma once

#include <optional>

#include "core/analysis/diff/owner_ledgers.h"
#include "core/analysis/diff/step_ledger.h"
#include "core/model/host_set.h"

namespace tracelane {

// Books the self time of each event under its op and its kernel, step by step.
class RunSummariser {
 public:
  explicit RunSummariser(HostSet& allHosts) : hostSet_(&allHosts) {}
  // A paused pass points back at it.
  RunSummariser(const RunSummariser&) = delete;
  RunSummariser& operator=(const RunSummariser&) = delete;

  // It may pause, and goes on where it stopped.
  RunSummary run();

 private:
  struct Rows {
    uint32_t op = StepLedger::kAbsent;
    uint32_t kernel = StepLedger::kAbsent;
    // Its time stays with the event around it.
    bool transparent = false;
  };
  struct Booking {
    EventRef event;
    Rows rows;
    uint32_t step;
  };

  void groupSteps();
  void startHost(HostId host);
  Rows rowsOf(HostId host, const Tally& tally);
  void observe(const Track& track, const Event& event, TallyIndex tally);
  void book(const Booking& booking, Picos time);
  void addAccounts(RunSummary& summary);

  HostSet* hostSet_;
  std::vector<const SharedStep*> steps_;
  StepGroups groups_;
  std::vector<StringId> markerNames_;
  bool isGrouped_ = false;
  StepLedger ops_;
  StepLedger kernels_;
  OwnerLedgers owners_;

  // Of the host that is being read.
  size_t nextHost_ = 0;
  std::optional<TallyPass> pass_;
  const Membership* membership_ = nullptr;
  std::vector<Rows> rowsOfTallies_;
  // For each of its steps, its place in `steps_`.
  std::vector<StepPlace> places_;
  // The booked events around the current one.
  TrackId stackTrack_ = 0;
  std::vector<Booking> stack_;
};

}  // namespace tracelane
