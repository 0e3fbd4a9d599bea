#include "core/model/run_model.h"

#include <utility>

#include "core/base/error.h"
#include "core/model/tracks/derived_tracks.h"

namespace tracelane {

const Roles& RunModel::roles() {
  if (!roles_) roles_ = std::make_unique<Roles>(*trace_);
  return *roles_;
}

const HostSteps& RunModel::steps(HostId host) {
  std::unique_ptr<HostSteps>& kept = hosts_[host].steps;
  if (!kept) {
    HostSteps found = readStepMarkers(*trace_, roles(), host);
    if (found.steps.empty()) found = inferSteps(*trace_, roles(), host);
    kept = std::make_unique<HostSteps>(std::move(found));
  }
  return *kept;
}

const Membership& RunModel::membership(HostId host) {
  if (!hosts_[host].assigned) {
    steps(host);
    if (!membership_) membership_ = std::make_unique<Membership>(trace_->idCount());
    membership_->assign(*trace_, roles(), host, *hosts_[host].steps);
    hosts_[host].assigned = true;
  }
  return *membership_;
}

OpOrigins& RunModel::origins(HostId host) {
  std::unique_ptr<OpOrigins>& kept = hosts_[host].origins;
  if (!kept) kept = std::make_unique<OpOrigins>(*trace_, roles(), host);
  return *kept;
}

std::span<const Allocator> RunModel::allocators(HostId host) {
  auto& kept = hosts_[host].allocators;
  if (!kept) kept = readAllocators(*trace_, roles(), host);
  return *kept;
}

const HostMeasurements& RunModel::measurements(HostId host) {
  std::unique_ptr<HostMeasurements>& kept = hosts_[host].measurements;
  if (!kept) kept = std::make_unique<HostMeasurements>(measureHost(*this, host));
  return *kept;
}

std::vector<MeasuredStep> RunModel::measuredSteps(HostId host) {
  const std::vector<TimeSplit>& splits = measurements(host).steps;
  const std::vector<Step>& all = steps(host).steps;
  std::vector<MeasuredStep> refs;
  for (StepIndex i = 0; i < all.size(); ++i) refs.push_back({&all[i], &splits[i], i});
  return refs;
}

void RunModel::checkHost(HostId host) const {
  if (host >= hosts_.size())
    throw invalidArgument("There is no host " + std::to_string(host) + ".");
}

void RunModel::addTracks() {
  for (HostId host = 0; host < hosts_.size(); ++host) {
    if (std::exchange(hosts_[host].hasTracks, true)) continue;
    addStepTrack(*trace_, roles(), host, steps(host));
    addOpTracks(*trace_, roles(), host, origins(host));
    addMemoryTracks(*trace_, allocators(host));
  }
}

const Step* RunModel::stepOf(const Track& track, const Event& event) {
  if (track.kind == TrackKind::kUntimed) return nullptr;
  const HostSteps& all = steps(track.host);
  const bool assigned = roles().covers(track) && roles()[track].use != TrackUse::kNone;
  const StepIndex index = assigned ? membership(track.host).step(event.id) : all.around(event);
  return index == kNoStep ? nullptr : &all.steps[index];
}

std::vector<Flow> RunModel::flowsOf(EventId id, FlowLookup lookup) {
  const Track& track = trace_->tracks()[trace_->locate(id).track];
  if (track.derived) return {};
  std::unique_ptr<Flows>& kept = hosts_[track.host].flows;
  if (!kept) kept = std::make_unique<Flows>(*trace_, roles(), track.host);
  return kept->of(id, lookup);
}

void RunModel::setClocks(std::span<const HostClock> clocks) {
  const std::vector<Host> before = trace_->hosts;
  trace_->setClocks(clocks);
  for (HostId host = 0; host < hosts_.size(); ++host) {
    if (!hosts_[host].steps) continue;
    const Picos shift = trace_->hosts[host].clock.offset - before[host].clock.offset;
    for (Step& step : hosts_[host].steps->steps) {
      for (TimeRange* range : {&step.span, &step.window, &step.reach}) {
        *range = {range->start + shift, range->end + shift};
      }
    }
  }
}

}  // namespace tracelane
