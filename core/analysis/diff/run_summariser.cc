#include "core/analysis/diff/run_summariser.h"

#include <algorithm>
#include <map>

#include "core/analysis/diff/memory_changes.h"
#include "core/analysis/diff/recurring.h"
#include "core/base/ordering.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr uint32_t kAbsent = StepLedger::kAbsent;

using Steps = std::vector<const SharedStep*>;

// From each step's start to the next one's. The last of a recording gets the usual pause.
std::vector<double> periodsMsOf(const Steps& steps) {
  std::vector<double> pausesMs;
  for (const SharedStep* shared : steps) {
    const Step& step = *shared->slowest().step;
    if (step.hasNext) pausesMs.push_back(toMillis(step.period - step.window.duration()));
  }
  const double usualPauseMs = median(pausesMs);
  std::vector<double> periodsMs;
  for (const SharedStep* shared : steps) {
    const Step& step = *shared->slowest().step;
    periodsMs.push_back(toMillis(step.period) + (step.hasNext ? 0 : usualPauseMs));
  }
  return periodsMs;
}

// For all of a marker's steps, what recurs in each of their kinds and sizes.
void summarisePeriods(const Trace& trace, const Steps& steps, const std::vector<double>& periodsMs,
                      MarkerSummary& marker) {
  std::map<StringId, std::vector<double>> ofKinds;
  std::map<std::pair<int64_t, StringId>, std::vector<double>> ofSizes;
  std::vector<double> durationsMs;
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = *steps[i]->slowest().step;
    ofKinds[steps[i]->kind].push_back(periodsMs[i]);
    ofSizes[{step.size.tokens.value_or(step.size.requests.value_or(0)), steps[i]->kind}].push_back(
        periodsMs[i]);
    durationsMs.push_back(toMillis(step.window.duration()));
    marker.totalMs += durationsMs.back();
  }
  marker.count = static_cast<double>(steps.size());
  marker.medianMs = median(durationsMs);
  marker.medianSpreadMs = robustSpread(durationsMs);
  for (const auto& [kind, periods] : ofKinds) {
    const Recurring usual = recurringOf(periods, periods.size());
    marker.kinds.push_back({std::string(trace.strings[kind]), usual.value, usual.spread});
  }
  for (const auto& [key, periods] : ofSizes) {
    const auto size = static_cast<double>(key.first);
    if (marker.sizes.empty() || marker.sizes.back().size != size) marker.sizes.push_back({size});
    const Recurring usual = recurringOf(periods, periods.size());
    const auto count = static_cast<double>(periods.size());
    SizeGroup& group = marker.sizes.back();
    group.periodMs = (group.periodMs * group.count + usual.value * count) / (group.count + count);
    group.spreadMs = (group.spreadMs * group.count + usual.spread * count) / (group.count + count);
    group.count += count;
  }
}

// Each part's own usual time need not add up with the others', so they are scaled to the whole.
void scaleToPeriod(MarkerSummary& marker) {
  double periodMs = 0;
  for (const SizeGroup& group : marker.sizes)
    periodMs += group.periodMs * group.count / marker.count;
  double sum = 0;
  for (Measurement& part : marker.perStep.parts) {
    if ((part.flags & Measurement::kOneOff) != 0) part.value = 0;
    sum += part.value;
  }
  for (Measurement& part : marker.perStep.parts) part.value *= sum > 0 ? periodMs / sum : 0;
}

std::string deviceNameOf(const Hardware& hardware) {
  std::string_view name = hardware.deviceType;
  if (name.ends_with(" GPU")) name.remove_suffix(std::string_view(" GPU").size());
  return std::string(name == "GPU" ? "" : name);
}

}  // namespace

void RunSummariser::groupSteps() {
  for (const HostId host : hostSet_->ranks()) hostSet_->model().account(host);
  KeyTable markerIndex;
  KeyTable groupIndex;
  for (const SharedStep& shared : hostSet_->sharedSteps()) {
    const StringId name = shared.slowest().step->markerKind;
    itemFor(name, markerIndex, markerNames_) = name;
    groups_.stepsOfMarkers.resize(markerNames_.size());
    ++groups_.stepsOfMarkers[markerIndex.find(name)];
    StepGroups::Group& group = itemFor(pairKey(name, shared.kind), groupIndex, groups_.groups);
    group = {markerIndex.find(name), group.steps + 1};
    groups_.ofSteps.push_back(groupIndex.find(pairKey(name, shared.kind)));
    steps_.push_back(&shared);
  }
  isGrouped_ = true;
}

RunSummariser::Rows RunSummariser::rowsOf(HostId host, const Tally& tally) {
  const Role& role = hostSet_->roles()[tally.longest];
  const Trace& trace = hostSet_->trace();
  RunModel& model = hostSet_->model();
  // A frame's name holds a line number, which any edit changes.
  if (role.has(trait::kPythonFrame | trait::kAnyMarker) ||
      model.steps(host).markers.find(tally.longest.id) != kNoStep)
    return {.transparent = true};
  // The wait for a device would repeat the change of its kernels.
  if (tally.activity == Activity::kSync) return {};
  const std::optional<OpRow> op = describeOp(model, host, model.tallies(host), tally);
  // A runtime's own scopes, unlike the user's, mostly wait for ops on other threads.
  if (!op && !tally.onDevice &&
      (tally.activity == Activity::kNone || contains(trace.name(tally.longest), "::")))
    return {};
  std::string name(op ? op->name : trace.name(tally.longest));
  if (!tally.onDevice && hostSet_->roles().host(host).hasStreams) name += kHostSuffix;
  // A launch or a copy takes as long as the device makes it wait.
  uint8_t flags = tally.onDevice                 ? Measurement::kOnDevice
                  : role.has(trait::kCorrelated) ? Measurement::kWaits
                                                 : 0;
  if (tally.activity == Activity::kCollective || tally.activity == Activity::kHostCollective)
    flags |= Measurement::kCollective;
  const bool isKernel = tally.onDevice && role.has(trait::kKernel | trait::kCorrelated);
  return {ops_.rowOf(name, flags),
          isKernel ? kernels_.rowOf(fullName(trace, tally.longest), flags) : kAbsent};
}

void RunSummariser::book(const Booking& booking, Picos time) {
  const size_t sharing = booking.step == kAbsent ? 1 : steps_[booking.step]->ofHosts.size();
  const double totalMs = toMillis(time) / static_cast<double>(hostSet_->hosts().size());
  const double stepMs = toMillis(time) / static_cast<double>(sharing);
  ops_.add(booking.rows.op, booking.step, totalMs, stepMs);
  kernels_.add(booking.rows.kernel, booking.step, totalMs, stepMs);
}

void RunSummariser::observe(const Track& track, const Event& event, TallyIndex tally) {
  const Rows rows = rowsOfTallies_[tally];
  if (rows.transparent) return;
  const StepIndex step = membership_->step(event.id);
  const Booking booking{event, rows, step == kNoStep ? kAbsent : places_[step].place};
  book(booking, event.duration);
  if (rows.kernel != kAbsent || track.kind != TrackKind::kSlices) return;
  if (std::exchange(stackTrack_, track.id) != track.id) stack_.clear();
  while (!stack_.empty() && !stack_.back().event.contains(event)) stack_.pop_back();
  if (!stack_.empty()) book(stack_.back(), -event.duration);
  stack_.push_back(booking);
}

void RunSummariser::startHost(HostId host) {
  RunModel& model = hostSet_->model();
  membership_ = &model.membership(host);
  rowsOfTallies_.clear();
  for (const Tally& tally : model.tallies(host).tallies)
    rowsOfTallies_.push_back(rowsOf(host, tally));
  places_.assign(model.steps(host).steps.size(), {});
  for (uint32_t place = 0; place < steps_.size(); ++place) {
    for (const MeasuredStep& ref : steps_[place]->ofHosts) {
      if (ref.step->host == host)
        places_[ref.index] = {place, static_cast<double>(steps_[place]->ofHosts.size())};
    }
  }
  owners_.add(*hostSet_, host, places_);
  pass_ = model.newTallyPass(host, {[this](const Track& track, const Event& event,
                                           TallyIndex tally) { observe(track, event, tally); }});
}

void RunSummariser::addAccounts(RunSummary& summary) {
  StepLedger parts;
  StepLedger devices;
  for (const char* name : part::kNames) parts.rowOf(name);
  const uint32_t between = parts.rowOf(kBetweenSteps);
  const std::vector<HostId> ranks = hostSet_->ranks();
  const auto deviceRow = [&](HostId host, DeviceIndex device) {
    // By place, since the hosts' names differ from run to run.
    const auto place = std::lower_bound(ranks.begin(), ranks.end(), host) - ranks.begin();
    const std::vector<Device>& all = hostSet_->roles().host(host).devices;
    const std::string rank =
        "rank " + std::to_string(hostSet_->trace().hosts[host].rank.value_or(place));
    if (all.empty()) return ranks.size() == 1 ? kAbsent : devices.rowOf(rank);
    return devices.rowOf(ranks.size() == 1 ? all[device].name
                         : all.size() == 1 ? rank
                                           : rank + ", " + all[device].name);
  };
  for (const HostId host : ranks) {
    const HostAccount& account = hostSet_->model().account(host);
    const auto count = static_cast<double>(ranks.size());
    for (uint8_t i = 0; i < part::kCount; ++i)
      parts.add(i, kAbsent, toMillis(account.whole.part(part::Part{i})) / count, 0);
    for (const DeviceIndex device : account.working)
      devices.add(deviceRow(host, device), kAbsent,
                  toMillis(account.devices[device].whole.part(part::kCompute)), 0);
    summary.deviceBusyMs += toMillis(account.whole.deviceBusy()) / count;
    summary.anyBusyMs +=
        toMillis(account.whole.duration() - account.whole.reasons[reason::kUnrecorded]) / count;
  }

  // Markers that follow each other leave a sliver between them, which is no part worth a row.
  constexpr double kLeastPauseShare = 0.005;
  const std::vector<double> periodsMs = periodsMsOf(steps_);
  for (uint32_t place = 0; place < steps_.size(); ++place) {
    SplitMean mean;
    for (const MeasuredStep& ref : steps_[place]->ofHosts) {
      mean.add(*ref.split);
      const HostAccount& account = hostSet_->model().account(ref.step->host);
      for (const DeviceIndex device : account.working)
        devices.add(deviceRow(ref.step->host, device), place, 0,
                    toMillis(account.devices[device].steps[ref.index].part(part::kCompute)));
    }
    const TimeSplit split = mean.over(steps_[place]->slowest().duration());
    for (uint8_t i = 0; i < part::kCount; ++i)
      parts.add(i, place, 0, toMillis(split.part(part::Part{i})));
    const double pauseMs = periodsMs[place] - toMillis(split.duration());
    parts.add(between, place, 0, pauseMs > kLeastPauseShare * periodsMs[place] ? pauseMs : 0);
    summary.meanMs += periodsMs[place] / static_cast<double>(steps_.size());
  }
  summary.p99Ms = percentile(periodsMs, 0.99);
  summary.whole = {parts.totals(),
                   ops_.totals(),
                   kernels_.totals(),
                   devices.totals(),
                   owners_.families.totals(),
                   owners_.shapes.totals(),
                   owners_.modules.totals()};

  std::vector<Steps> stepsOfMarkers(markerNames_.size());
  std::vector<std::vector<double>> periodsOfMarkers(markerNames_.size());
  for (size_t place = 0; place < steps_.size(); ++place) {
    const uint32_t marker = groups_.groups[groups_.ofSteps[place]].marker;
    stepsOfMarkers[marker].push_back(steps_[place]);
    periodsOfMarkers[marker].push_back(periodsMs[place]);
  }
  std::array lists = {parts.perStep(groups_),
                      ops_.perStep(groups_),
                      kernels_.perStep(groups_),
                      devices.perStep(groups_),
                      owners_.families.perStep(groups_),
                      owners_.shapes.perStep(groups_),
                      owners_.modules.perStep(groups_)};
  for (size_t i = 0; i < markerNames_.size(); ++i) {
    MarkerSummary& marker = summary.markers.emplace_back();
    marker.name = hostSet_->trace().strings[markerNames_[i]];
    marker.perStep = {std::move(lists[0][i]), std::move(lists[1][i]), std::move(lists[2][i]),
                      std::move(lists[3][i]), std::move(lists[4][i]), std::move(lists[5][i]),
                      std::move(lists[6][i])};
    summarisePeriods(hostSet_->trace(), stepsOfMarkers[i], periodsOfMarkers[i], marker);
    scaleToPeriod(marker);
  }
  sortBy(summary.markers, [](const MarkerSummary& marker) { return -marker.totalMs; });
}

RunSummary RunSummariser::run() {
  hostSet_->owners();
  const std::string device = deviceNameOf(hostSet_->hardware());
  if (!isGrouped_) groupSteps();
  const std::vector<HostId> ranks = hostSet_->ranks();
  for (; nextHost_ < ranks.size(); ++nextHost_) {
    if (!pass_) startHost(ranks[nextHost_]);
    pass_->run();
    pass_.reset();
  }
  RunSummary summary{.inferred = !steps_.empty() && steps_[0]->ofHosts[0].step->inferred,
                     .hasDevice = hostSet_->hasStreams(),
                     .device = device,
                     .hasTimeline = hostSet_->hasTimeline()};
  summariseMemory(*hostSet_, summary);
  addAccounts(summary);
  return summary;
}

}  // namespace tracelane
