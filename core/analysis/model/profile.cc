#include "core/analysis/model/profile.h"

#include "core/base/ordering.h"

namespace tracelane {

namespace {

bool isMostlyFloat32(const std::vector<ShapeRow>& shapes) {
  double balance = 0;
  for (const ShapeRow& row : shapes) {
    if (std::isnan(row.flops)) continue;
    balance += containsAny(row.types, "Half|BFloat16|Float8|char") ? -row.flops : row.flops;
  }
  return balance > 0;
}

}  // namespace

const StepRef& SharedStep::slowest() const {
  const StepRef* slowest = ofHosts.data();
  for (const StepRef& ref : ofHosts) {
    if (ref.duration() > slowest->duration()) slowest = &ref;
  }
  return *slowest;
}

const Workload& Profile::workload(HostId host) {
  std::unique_ptr<Workload>& kept = workloads_[host];
  if (!kept) kept = std::make_unique<Workload>(measureWorkload(derived_, host));
  return *kept;
}

std::vector<StepRef> Profile::steps(HostId host) {
  const std::vector<TimeSplit>& splits = workload(host).steps;
  const std::vector<Step>& all = derived_.steps(host).steps;
  std::vector<StepRef> refs;
  for (StepIndex i = 0; i < all.size(); ++i) refs.push_back({&all[i], &splits[i], i});
  return refs;
}

Selection::Selection(Profile& profile, std::optional<HostId> host) : profile_(&profile) {
  for (HostId id = 0; id < profile.trace().hosts.size(); ++id) {
    if (!host || host == id) hosts_.push_back(id);
  }
}

bool Selection::threadsHave(Traits traits) const {
  Traits all = 0;
  for (const HostId host : hosts_) all |= roles().host(host).threadTraits;
  return (all & traits) != 0;
}

bool Selection::streamsHave(Traits traits) const {
  Traits all = 0;
  for (const HostId host : hosts_) all |= roles().host(host).streamTraits;
  return (all & traits) != 0;
}

bool Selection::hasStreams() const {
  bool any = false;
  for (const HostId host : hosts_) any |= roles().host(host).hasStreams;
  return any;
}

bool Selection::hasSteps() const {
  bool any = false;
  for (const HostId host : hosts_) any |= !profile_->derived().steps(host).steps.empty();
  return any;
}

const Hardware& Selection::hardware() {
  if (hardware_) return *hardware_;
  hardware_ = describeHardware(trace(), roles(), hosts_);
  if (threadsHave(trait::kTorchOp) && hardware_->peakFloat32FlopsPerSecond > 0 &&
      isMostlyFloat32(shapes())) {
    hardware_->peakFlopsPerSecond = hardware_->peakFloat32FlopsPerSecond;
    hardware_->ratedForFloat32 = true;
  }
  return *hardware_;
}

const OpTable& Selection::ops() {
  if (!ops_) {
    OpTableBuilder builder(profile_->derived());
    for (const HostId host : hosts_) builder.add(host, profile_->workload(host));
    ops_ = std::move(builder).finish();
  }
  return *ops_;
}

const std::vector<ShapeRow>& Selection::shapes() {
  if (!shapes_) {
    ShapeTableBuilder builder(profile_->derived());
    for (const HostId host : hosts_) builder.add(host, profile_->workload(host));
    shapes_ = std::move(builder).finish();
  }
  return *shapes_;
}

std::vector<SharedStep> Selection::sharedSteps() const {
  KeyTable index;
  std::vector<SharedStep> shared;
  for (const HostId host : hosts_) {
    // A name may come again, as when each epoch counts from 0.
    KeyTable names;
    std::vector<uint32_t> repeats;
    for (const StepRef& ref : profile_->steps(host)) {
      const uint64_t name = hashBytes(ref.step->name);
      itemFor(name + itemFor(name, names, repeats)++, index, shared).ofHosts.push_back(ref);
    }
  }
  sortBy(shared, [](const SharedStep& step) { return step.ofHosts[0].step->span.start; });
  return shared;
}

}  // namespace tracelane
