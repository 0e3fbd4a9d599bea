#include "core/model/run_model.h"

#include <utility>

#include "core/base/error.h"
#include "core/model/owners/owners.h"
#include "core/model/steps/step_kinds.h"
#include "core/model/steps/step_windows.h"
#include "core/model/tracks/derived_tracks.h"
#include "core/model/tracks/launch_queue.h"

namespace tracelane {

const Roles& RunModel::roles() {
  if (!roles_) roles_ = std::make_unique<Roles>(*trace_);
  return *roles_;
}

const HostSteps& RunModel::markedSteps(HostId host) {
  std::unique_ptr<HostSteps>& kept = hosts_[host].steps;
  if (!kept) {
    HostSteps found = readStepMarkers(*trace_, roles(), host);
    if (found.steps.empty()) found = readStepArguments(*trace_, roles(), host);
    if (found.steps.empty() && roles().host(host).isRank && trace_->hosts[host].hasTimeline)
      found = inferSteps(*trace_, roles(), host);
    kept = std::make_unique<HostSteps>(std::move(found));
    pauseIfDue();
  }
  return *kept;
}

const Membership& RunModel::membership(HostId host) {
  if (!hosts_[host].assigned) {
    if (!membership_) membership_ = std::make_unique<Membership>(trace_->idCount());
    membership_->assign(*trace_, roles(), host, markedSteps(host));
    hosts_[host].assigned = true;
    pauseIfDue();
  }
  return *membership_;
}

const HostSteps& RunModel::steps(HostId host) {
  OfHost& kept = hosts_[host];
  if (!kept.settled && !markedSteps(host).steps.empty()) {
    setStepWindows(*trace_, roles(), membership(host), host, *kept.steps);
    setStepKinds(*trace_, roles(), membership(host), host, *kept.steps);
    kept.settled = true;
    pauseIfDue();
  }
  return *kept.steps;
}

ProgramFiles& RunModel::programs() {
  if (!programs_) programs_ = std::make_unique<ProgramFiles>(*trace_);
  return *programs_;
}

OpOrigins& RunModel::origins(HostId host) {
  std::unique_ptr<OpOrigins>& kept = hosts_[host].origins;
  if (!kept) kept = std::make_unique<OpOrigins>(*trace_, roles(), programs(), host);
  return *kept;
}

std::span<const Allocator> RunModel::allocators(HostId host) {
  auto& kept = hosts_[host].allocators;
  if (!kept) kept = readAllocators(*trace_, roles(), host);
  return *kept;
}

TallyPass RunModel::newTallyPass(HostId host, TallyPass::Options options) {
  return {*trace_,           roles(), membership(host), host, markedSteps(host).steps.size(),
          std::move(options)};
}

const HostTallies& RunModel::tallies(HostId host) {
  OfHost& kept = hosts_[host];
  if (!kept.tallies) {
    if (!kept.pausedTallies)
      kept.pausedTallies = std::make_unique<TallyPass>(newTallyPass(host, {}));
    kept.tallies = std::make_unique<HostTallies>(kept.pausedTallies->run());
    kept.pausedTallies.reset();
  }
  return *kept.tallies;
}

const HostAccount& RunModel::account(HostId host) {
  OfHost& kept = hosts_[host];
  if (!kept.account) {
    if (!kept.pausedAccount) {
      const LaneSources sources{*trace_, roles(), membership(host), steps(host), tallies(host)};
      kept.pausedAccount = std::make_unique<AccountPass>(sources, host);
    }
    kept.account = std::make_unique<HostAccount>(kept.pausedAccount->run());
    kept.pausedAccount.reset();
  }
  return *kept.account;
}

const Owners& RunModel::owners(HostId host) {
  if (!owners_) owners_ = std::make_shared<Owners>(*trace_, *this);
  owners_->assign(host);
  return *owners_;
}

std::vector<MeasuredStep> RunModel::measuredSteps(HostId host) {
  constexpr uint32_t kLaunchesPerToleratedLoss = 20;
  const std::vector<Step>& all = steps(host).steps;
  std::vector<MeasuredStep> measured;
  for (StepIndex i = 0; i < all.size(); ++i) {
    const LaunchCount launches = tallies(host).launchesOfSteps[i];
    measured.push_back({&all[i], &account(host).steps[i], i,
                        launches.lost > launches.made / kLaunchesPerToleratedLoss});
  }
  return measured;
}

double RunModel::analysedShare() const {
  constexpr double kPasses = 4;
  double done = 0;
  for (const OfHost& host : hosts_) {
    for (const bool isDone :
         {host.steps != nullptr, host.assigned, host.tallies != nullptr, host.account != nullptr})
      done += isDone ? 1 : 0;
  }
  return hosts_.empty() ? 1 : done / kPasses / static_cast<double>(hosts_.size());
}

void RunModel::checkHost(HostId host) const {
  if (host >= hosts_.size())
    throw invalidArgument("There is no host " + std::to_string(host) + ".");
}

void RunModel::addTracks() {
  for (HostId host = 0; host < hosts_.size(); ++host) {
    if (hosts_[host].hasTracks) continue;
    addStepTrack(*trace_, roles(), host, markedSteps(host));
    addOpTracks(*trace_, roles(), host, origins(host));
    addMemoryTracks(*trace_, allocators(host));
    addLaunchQueues(*trace_, roles(), host);
    hosts_[host].hasTracks = true;
    pauseIfDue();
  }
}

const Step* RunModel::stepOf(const Track& track, const Event& event) {
  if (track.kind == TrackKind::kUntimed) return nullptr;
  const HostSteps& all = markedSteps(track.host);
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
  if (membership_) membership_->dropPausedWork();
  if (owners_) owners_->dropPausedWork();
  for (HostId host = 0; host < hosts_.size(); ++host) {
    hosts_[host].pausedTallies.reset();
    hosts_[host].pausedAccount.reset();
    if (!hosts_[host].steps) continue;
    const Picos shift = trace_->hosts[host].clock.offset - before[host].clock.offset;
    for (DeviceSpan& own : hosts_[host].steps->deviceSpans)
      own.span = {own.span.start + shift, own.span.end + shift};
    for (Step& step : hosts_[host].steps->steps) {
      for (TimeRange* range : {&step.span, &step.window, &step.reach}) {
        *range = {range->start + shift, range->end + shift};
      }
    }
  }
}

}  // namespace tracelane
