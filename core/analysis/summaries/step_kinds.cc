#include "core/analysis/summaries/step_kinds.h"

#include <algorithm>
#include <bit>
#include <map>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

using Steps = std::vector<const SharedStep*>;

// Of the step. Less is a look into the compiler's cache.
constexpr double kCompilingShare = 0.05;

std::vector<double> durationsOf(const Steps& steps) {
  std::vector<double> durations;
  for (const SharedStep* step : steps)
    durations.push_back(static_cast<double>(step->slowest().duration()));
  return durations;
}

StepFigures figuresOf(const Steps& steps) {
  const std::vector<double> durations = durationsOf(steps);
  StepFigures figures{steps.size(), std::llround(median(durations)),
                      std::llround(percentile(durations, 0.99))};
  double tokens = 0;
  PicoSum periods = 0;
  for (const SharedStep* shared : steps) {
    const Step& step = *shared->slowest().step;
    figures.total += static_cast<PicoSum>(step.window.duration());
    periods += static_cast<PicoSum>(step.period);
    tokens += step.size.tokens ? static_cast<double>(*step.size.tokens) : kUnknown;
  }
  figures.tokensPerSecond = tokens / periods * kPicosPerSecond;
  return figures;
}

std::vector<SizeSummary> sizesOf(const Steps& steps) {
  std::map<int, Steps> buckets;
  for (const SharedStep* step : steps) {
    const std::optional<int64_t> tokens = step->slowest().step->size.tokens;
    if (tokens > 0)
      buckets[static_cast<int>(std::bit_width(static_cast<uint64_t>(*tokens - 1)))].push_back(step);
  }
  std::vector<SizeSummary> sizes;
  for (const auto& [bits, members] : buckets) {
    SizeSummary& size = sizes.emplace_back(SizeSummary{figuresOf(members)});
    for (const SharedStep* step : members) {
      size.minTokens = std::min(size.minTokens, *step->slowest().step->size.tokens);
      size.maxTokens = std::max(size.maxTokens, *step->slowest().step->size.tokens);
    }
  }
  return sizes;
}

// Those of which no host's record passes `isOdd`, unless there are none.
bool keepOrdinary(Steps& steps, bool (*isOdd)(const MeasuredStep&)) {
  Steps ordinary = steps;
  std::erase_if(ordinary, [&](const SharedStep* step) {
    return std::any_of(step->ofHosts.begin(), step->ofHosts.end(), isOdd);
  });
  if (ordinary.empty()) return false;
  steps = std::move(ordinary);
  return true;
}

void findTypical(KindSummary& kind) {
  Steps steps = kind.steps;
  kind.isAccounted = keepOrdinary(steps, [](const MeasuredStep& step) { return step.lostKernels; });
  keepOrdinary(steps, compiles);
  const std::vector<double> durations = durationsOf(steps);
  const std::vector<uint32_t> order = ascendingIndexes(durations);
  const size_t lower = (order.size() - 1) / 2;
  // Halfway between two unlike steps lies a time that no step has.
  constexpr double kAlikeFactor = 1.2;
  const double lowerMedian = durations[order[lower]];
  const double typical = durations[order[order.size() / 2]] > kAlikeFactor * lowerMedian
                             ? lowerMedian
                             : median(durations);
  kind.duration = std::llround(typical);
  kind.spread = std::llround(robustSpread(durations));
  kind.example = steps[order[lower]]->slowest().step;

  SplitMean mean;
  const size_t trimmed = (order.size() + 1) / 4;
  for (size_t i = trimmed; i < order.size() - trimmed; ++i) {
    if (i != lower && std::fabs(durations[order[i]] - typical) > (kAlikeFactor - 1) * typical)
      continue;
    kind.middle.push_back(steps[order[i]]);
    for (const MeasuredStep& ref : steps[order[i]]->ofHosts) mean.add(*ref.split);
  }
  kind.split = mean.over(kind.duration);

  std::vector<double> pauses;
  for (const SharedStep* shared : steps) {
    const Step& step = *shared->slowest().step;
    if (step.hasNext) pauses.push_back(static_cast<double>(step.period - step.window.duration()));
  }
  kind.period = std::max<Picos>(0, kind.duration + std::llround(median(pauses)));
}

}  // namespace

bool compiles(const MeasuredStep& step) {
  return toMillis(step.split->reasons[reason::kCompilation]) >
         kCompilingShare * toMillis(step.duration());
}

std::vector<KindSummary> summariseKinds(HostSet& hostSet) {
  KeyTable index;
  std::vector<KindSummary> kinds;
  for (const SharedStep& step : hostSet.sharedSteps())
    itemFor(step.kind, index, kinds).steps.push_back(&step);
  PicoSum whole = 0;
  for (KindSummary& kind : kinds) {
    static_cast<StepFigures&>(kind) = figuresOf(kind.steps);
    kind.name = hostSet.trace().strings[kind.steps[0]->kind];
    kind.sizes = sizesOf(kind.steps);
    findTypical(kind);
    whole += kind.total;
  }
  for (KindSummary& kind : kinds) kind.share = whole > 0 ? kind.total / whole : 0;
  sortBy(kinds, [](const KindSummary& kind) { return -kind.total; });
  return kinds;
}

std::vector<DeviceSummary> summariseDevices(HostSet& hostSet, const KindSummary* kind) {
  std::vector<std::vector<StepIndex>> stepsOfHosts(hostSet.trace().hosts.size());
  for (const SharedStep* step : kind != nullptr ? kind->middle : Steps()) {
    for (const MeasuredStep& ref : step->ofHosts) stepsOfHosts[ref.step->host].push_back(ref.index);
  }
  std::vector<DeviceSummary> summaries;
  for (const HostId host : hostSet.ranks()) {
    if (kind != nullptr && stepsOfHosts[host].empty()) continue;
    const HostAccount& account = hostSet.model().account(host);
    const std::vector<Device>& devices = hostSet.roles().host(host).devices;
    for (const DeviceIndex device : account.working) {
      SplitMean mean;
      for (const StepIndex step : stepsOfHosts[host]) mean.add(account.devices[device].steps[step]);
      summaries.push_back(
          {host, device, devices.empty() ? std::string_view() : devices[device].name,
           kind != nullptr ? mean.over(mean.duration()) : account.devices[device].whole});
    }
  }
  return summaries;
}

}  // namespace tracelane
