#include "core/model/host_set.h"

#include "core/base/ordering.h"

namespace tracelane {

namespace {

bool isMostlyFloat32(const std::vector<ShapeRow>& shapes) {
  double balance = 0;
  for (const ShapeRow& row : shapes) {
    if (std::isnan(row.flops)) continue;
    balance += means(row.types, Meaning::kNarrowTypes) ? -row.flops : row.flops;
  }
  return balance > 0;
}

}  // namespace

const MeasuredStep& SharedStep::slowest() const {
  const MeasuredStep* slowest = ofHosts.data();
  for (const MeasuredStep& ref : ofHosts) {
    if (ref.duration() > slowest->duration()) slowest = &ref;
  }
  return *slowest;
}

HostSet::HostSet(RunModel& model, std::optional<HostId> host) : model_(&model) {
  for (HostId id = 0; id < model.trace().hosts.size(); ++id) {
    if (!host || host == id) hosts_.push_back(id);
  }
}

bool HostSet::threadsHave(Traits traits) const {
  Traits all = 0;
  for (const HostId host : hosts_) all |= roles().host(host).threadTraits;
  return (all & traits) != 0;
}

bool HostSet::streamsHave(Traits traits) const {
  Traits all = 0;
  for (const HostId host : hosts_) all |= roles().host(host).streamTraits;
  return (all & traits) != 0;
}

bool HostSet::hasStreams() const {
  bool any = false;
  for (const HostId host : hosts_) any |= roles().host(host).hasStreams;
  return any;
}

bool HostSet::hasSteps() const {
  bool any = false;
  for (const HostId host : hosts_) any |= !model_->steps(host).steps.empty();
  return any;
}

const Hardware& HostSet::hardware() {
  if (hardware_) return *hardware_;
  hardware_ = describeHardware(trace(), roles(), hosts_);
  if (threadsHave(trait::kTorchOp) && hardware_->peakFloat32FlopsPerSecond > 0 &&
      isMostlyFloat32(shapes())) {
    hardware_->peakFlopsPerSecond = hardware_->peakFloat32FlopsPerSecond;
    hardware_->ratedForFloat32 = true;
  }
  return *hardware_;
}

const OpTable& HostSet::ops() {
  if (!ops_) {
    OpTableBuilder builder(*model_);
    for (const HostId host : hosts_) builder.add(host, model_->measurements(host));
    ops_ = std::move(builder).finish();
  }
  return *ops_;
}

const std::vector<ShapeRow>& HostSet::shapes() {
  if (!shapes_) {
    ShapeTableBuilder builder(*model_);
    for (const HostId host : hosts_) builder.add(host, model_->measurements(host));
    shapes_ = std::move(builder).finish();
    const bool hasDevice = hasStreams();
    for (ShapeRow& row : *shapes_) row.hasDevice = hasDevice;
  }
  return *shapes_;
}

std::vector<SharedStep> HostSet::sharedSteps() const {
  KeyTable index;
  std::vector<SharedStep> shared;
  for (const HostId host : hosts_) {
    // A name may come again, as when each epoch counts from 0.
    KeyTable names;
    std::vector<uint32_t> repeats;
    for (const MeasuredStep& ref : model_->measuredSteps(host)) {
      const uint64_t name = hashBytes(ref.step->name);
      itemFor(name + itemFor(name, names, repeats)++, index, shared).ofHosts.push_back(ref);
    }
  }
  sortBy(shared, [](const SharedStep& step) { return step.ofHosts[0].step->span.start; });
  return shared;
}

HostSet& HostSetCache::get(std::optional<HostId> host) {
  if (host) allHosts_.model().checkHost(*host);
  if (!host || allHosts_.hosts().size() == 1) return allHosts_;
  return singleHosts_.try_emplace(*host, allHosts_.model(), host).first->second;
}

}  // namespace tracelane
