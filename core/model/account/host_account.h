#pragma once

#include <vector>

#include "core/model/account/activity_lane.h"
#include "core/model/account/device_account.h"

namespace tracelane {

struct HostAccount {
  std::vector<DeviceAccount> devices;
  // Those that take a real part. A process may touch a device that it hardly uses.
  std::vector<DeviceIndex> working;
  // The means of theirs.
  std::vector<TimeSplit> steps;
  TimeSplit whole;
  TimeSplit whileActive;
  // For each of the host's collective calls: the time in which its device did not compute.
  std::vector<Picos> exposed;
};

// All tracks of a host advance together, so the memory does not grow with the number of events.
class AccountPass {
 public:
  AccountPass(const LaneSources& sources, HostId host);
  // The lanes and the accountants point into it.
  AccountPass(const AccountPass&) = delete;
  AccountPass& operator=(const AccountPass&) = delete;

  // It may pause, and goes on where it stopped.
  HostAccount run();

 private:
  LaneSources sources_;
  HostAccount account_;
  MergedLanes<ActivityLane> lanes_;
  std::vector<DeviceAccountant> accountants_;
};

}  // namespace tracelane
