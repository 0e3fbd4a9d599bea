#include "core/model/host_set.h"

#include "core/base/ordering.h"

namespace tracelane {

namespace {

std::optional<Precision> mainPrecision(const Hardware& hardware,
                                       const std::vector<ShapeRow>& shapes) {
  std::array<double, kPrecisionCount> flops{};
  for (const ShapeRow& row : shapes) {
    if (row.flops > 0) flops[static_cast<size_t>(row.precision(hardware))] += row.flops;
  }
  const auto most = std::max_element(flops.begin(), flops.end());
  return *most > 0 ? std::optional(static_cast<Precision>(most - flops.begin())) : std::nullopt;
}

}  // namespace

const MeasuredStep& SharedStep::slowest() const {
  const MeasuredStep* slowest = ofHosts.data();
  for (const MeasuredStep& ref : ofHosts) {
    if (ref.duration() > slowest->duration()) slowest = &ref;
  }
  return *slowest;
}

HostSet::HostSet(RunModel& model, std::optional<HostId> host, std::string step)
    : model_(&model), step_(std::move(step)) {
  for (HostId id = 0; id < model.trace().hosts.size(); ++id) {
    if (!host || host == id) hosts_.push_back(id);
  }
}

std::vector<HostId> HostSet::ranks() const {
  std::vector<HostId> ranks = hosts_;
  std::erase_if(ranks, [&](HostId host) { return !roles().host(host).isRank; });
  return ranks.empty() ? hosts_ : ranks;
}

std::string HostSet::nameOf(HostId host, DeviceIndex device) const {
  const std::vector<Device>& devices = roles().host(host).devices;
  if (devices.size() < 2 || device == kNoDevice) return trace().hosts[host].name;
  return (trace().hosts.size() > 1 ? trace().hosts[host].name + ", " : "") + devices[device].name;
}

const HostTallies& HostSet::tallies(HostId host) {
  if (step_.empty()) return model_->tallies(host);
  if (const auto kept = talliesOfStep_.find(host); kept != talliesOfStep_.end())
    return kept->second;
  if (!pausedTallies_.contains(host)) {
    TallyPass::Options options;
    for (const Step& step : model_->markedSteps(host).steps)
      options.steps.push_back(step.isCalled(step_));
    // An empty list would stand for all events.
    options.steps.push_back(false);
    pausedTallies_.emplace(host, model_->newTallyPass(host, std::move(options)));
  }
  const HostTallies& tallies =
      talliesOfStep_.emplace(host, pausedTallies_.at(host).run()).first->second;
  pausedTallies_.erase(host);
  return tallies;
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

bool HostSet::hasTimeline() const {
  return std::any_of(hosts_.begin(), hosts_.end(),
                     [&](HostId host) { return trace().hosts[host].hasTimeline; });
}

bool HostSet::hasSteps() const {
  bool any = false;
  for (const HostId host : hosts_) any |= !model_->markedSteps(host).steps.empty();
  return any;
}

const Hardware& HostSet::hardware() {
  if (hardware_) return *hardware_;
  if (threadsHave(trait::kTorchOp)) shapes();
  hardware_ = describeHardware(trace(), roles(), hosts_, choice_);
  const std::optional<Precision> main =
      threadsHave(trait::kTorchOp) ? mainPrecision(*hardware_, shapes()) : std::nullopt;
  if (main && hardware_->peakAt(*main) > 0) {
    hardware_->precision = *main;
    hardware_->peakFlopsPerSecond = hardware_->peakAt(*main);
  }
  return *hardware_;
}

void HostSet::chooseHardware(const HardwareChoice& choice) {
  choice_ = choice;
  hardware_.reset();
}

const Owners& HostSet::owners() {
  for (const HostId host : hosts_) model_->owners(host);
  return model_->owners(hosts_[0]);
}

const OpTable& HostSet::ops() {
  if (!ops_) {
    // First all that may pause.
    for (const HostId host : hosts_) tallies(host);
    OpTableBuilder builder(*model_);
    for (const HostId host : hosts_) builder.add(host, tallies(host));
    ops_ = std::move(builder).finish();
  }
  return *ops_;
}

const std::vector<ShapeRow>& HostSet::shapes() {
  if (!shapes_) {
    for (const HostId host : hosts_) tallies(host);
    ShapeTableBuilder builder(*model_);
    for (const HostId host : hosts_) builder.add(host, tallies(host));
    shapes_ = std::move(builder).finish();
    const bool hasDevice = hasStreams();
    for (ShapeRow& row : *shapes_) row.hasDevice = hasDevice;
  }
  return *shapes_;
}

const std::vector<SharedStep>& HostSet::sharedSteps() {
  if (sharedSteps_) return *sharedSteps_;
  for (const HostId host : ranks()) model_->account(host);
  KeyTable index;
  std::vector<SharedStep> shared;
  for (const HostId host : ranks()) {
    // A name may come again, as when each epoch counts from 0.
    KeyTable names;
    std::vector<uint32_t> repeats;
    for (const MeasuredStep& ref : model_->measuredSteps(host)) {
      // The ranks of a server may each have another size in one iteration.
      const uint64_t name =
          ref.step->size.requests ? 0 : mixHash(hashBytes(ref.step->name), ref.step->markerKind);
      itemFor(name + itemFor(name, names, repeats)++, index, shared).ofHosts.push_back(ref);
    }
  }
  sortBy(shared, [](const SharedStep& step) { return step.ofHosts[0].step->span.start; });
  for (SharedStep& step : shared) {
    for (const MeasuredStep& ref : step.ofHosts) {
      if (trace().strings[ref.step->kind].size() > trace().strings[step.kind].size())
        step.kind = ref.step->kind;
    }
  }
  return sharedSteps_.emplace(std::move(shared));
}

HostSet& HostSetCache::get(std::optional<HostId> host, const std::string& step) {
  if (host) allHosts_.model().checkHost(*host);
  if (allHosts_.hosts().size() == 1) host.reset();
  if (!host && step.empty()) return allHosts_;
  const auto [entry, isNew] = others_.try_emplace({host, step}, allHosts_.model(), host, step);
  if (isNew) entry->second.chooseHardware(choice_);
  return entry->second;
}

void HostSetCache::chooseHardware(const HardwareChoice& choice) {
  choice_ = choice;
  allHosts_.chooseHardware(choice);
  for (auto& entry : others_) entry.second.chooseHardware(choice);
}

}  // namespace tracelane
