#pragma once

#include <vector>

#include "core/model/account/merged_lanes.h"
#include "core/model/account/time_ledger.h"
#include "core/model/account/time_split.h"
#include "core/model/ops/tally_pass.h"

namespace tracelane {

// Where one device's time went. A host with no device has one account, for itself.
struct DeviceAccount {
  // One for each step.
  std::vector<TimeSplit> steps;
  // For each step, the exposed communication from the host's start to the step's.
  std::vector<Picos> communicationBefore;
  // Of all the time that was recorded.
  TimeSplit whole;
  // From its first work to its last.
  TimeSplit whileActive;
  // The longest times between its works, longest first, and counted from the host's first event.
  std::vector<TimeRange> gaps;
};

// Takes the stretches of a device and of its host's threads, in order of their start.
class DeviceAccountant {
 public:
  // `exposed` has an entry for each of `calls`. Those of this device get the time that nothing hid.
  DeviceAccountant(const Host& host, DeviceIndex device, const std::vector<TimeRange>& windows,
                   const std::vector<CollectiveCall>& calls, std::vector<Picos>& exposed);

  void add(const Stretch& stretch, bool isOwn);
  DeviceAccount finish();

 private:
  using Ledger = TimeLedger<reason::kCount>;

  void observe(size_t state, Picos from, Picos to);
  void expose(Picos from, Picos to);
  void keepGap(TimeRange gap);
  // The step whose window holds a time that is no earlier than the last one asked for, or null.
  TimeSplit* stepAt(Picos time);

  const Host* host_;
  DeviceIndex device_;
  std::vector<TimeRange> windows_;
  // For each window's start and end in turn, its place among the ledger's marks.
  std::vector<uint32_t> markPlaces_;
  Ledger ledger_;
  size_t currentStep_ = 0;

  const std::vector<CollectiveCall>* calls_;
  std::vector<Picos>* exposed_;
  size_t nextCall_ = 0;
  std::vector<size_t> openCalls_;

  Picos busyUntil_ = -kForever;
  TimeRange lastSync_{-kForever, -kForever};
  Ledger::Times beforeFirstWork_{};
  Ledger::Times atLastWork_{};
  bool notesLastWork_ = false;
  DeviceAccount account_;
};

}  // namespace tracelane
