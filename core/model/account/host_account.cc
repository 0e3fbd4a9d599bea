#include "core/model/account/host_account.h"

#include <algorithm>

namespace tracelane {
namespace {

// Of the busiest device's work.
constexpr double kLeastWorkShare = 0.02;

std::vector<ActivityLane> lanesOf(const LaneSources& sources, HostId host) {
  std::vector<ActivityLane> lanes;
  for (const TrackId id : sources.roles.host(host).tracks) {
    const Track& track = sources.trace.tracks()[id];
    const TrackUse use = sources.roles[track].use;
    if (use == TrackUse::kStream ? track.kind != TrackKind::kUntimed
                                 : use == TrackUse::kThread && track.kind == TrackKind::kSlices) {
      lanes.emplace_back(sources, track);
    }
  }
  return lanes;
}

std::vector<TimeRange> windowsOf(const HostSteps& steps, DeviceIndex device) {
  std::vector<TimeRange> windows;
  for (const Step& step : steps.steps) windows.push_back(step.window);
  for (const DeviceSpan& own : steps.deviceSpans) {
    if (steps.onDevice && own.device == device) windows[own.step] = own.span;
  }
  return windows;
}

std::vector<DeviceIndex> workingDevices(const std::vector<DeviceAccount>& devices) {
  Picos most = 0;
  for (const DeviceAccount& device : devices) most = std::max(most, device.whole.deviceBusy());
  std::vector<DeviceIndex> working;
  for (DeviceIndex i = 0; i < devices.size(); ++i) {
    if (toMillis(devices[i].whole.deviceBusy()) >= kLeastWorkShare * toMillis(most))
      working.push_back(i);
  }
  return working;
}

}  // namespace

AccountPass::AccountPass(const LaneSources& sources, HostId host)
    : sources_(sources), lanes_(lanesOf(sources_, host)) {
  account_.exposed.resize(sources.tallies.collectives.size());
  for (DeviceIndex device = 0;
       device < std::max<size_t>(1, sources.roles.host(host).devices.size()); ++device) {
    accountants_.emplace_back(sources.trace.hosts[host], device, windowsOf(sources.steps, device),
                              sources.tallies.collectives, account_.exposed);
  }
}

HostAccount AccountPass::run() {
  repeatWithPauses([&] {
    if (lanes_.empty()) return false;
    const DeviceIndex device = lanes_.frontLane().device();
    if (device != kNoDevice) {
      accountants_[device].add(lanes_.front(), true);
    } else {
      for (DeviceAccountant& accountant : accountants_) accountant.add(lanes_.front(), false);
    }
    lanes_.pop();
    return true;
  });
  for (DeviceAccountant& accountant : accountants_) account_.devices.push_back(accountant.finish());
  account_.working = workingDevices(account_.devices);

  const auto meanOf = [&](auto splitOf) {
    SplitMean mean;
    for (const DeviceIndex device : account_.working) mean.add(splitOf(account_.devices[device]));
    return mean;
  };
  for (size_t i = 0; i < sources_.steps.steps.size(); ++i) {
    const SplitMean mean = meanOf([i](const DeviceAccount& device) { return device.steps[i]; });
    account_.steps.push_back(mean.over(sources_.steps.steps[i].window.duration()));
  }
  const SplitMean whole = meanOf([](const DeviceAccount& device) { return device.whole; });
  const SplitMean whileActive =
      meanOf([](const DeviceAccount& device) { return device.whileActive; });
  account_.whole = whole.over(whole.duration());
  account_.whileActive = whileActive.over(whileActive.duration());
  return std::move(account_);
}

}  // namespace tracelane
