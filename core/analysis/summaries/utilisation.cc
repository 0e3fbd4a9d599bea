#include "core/analysis/summaries/utilisation.h"

#include <algorithm>

#include "core/analysis/summaries/step_kinds.h"

namespace tracelane {
namespace {

// Calls `visit(site, family, time, calls, usesTensorCores)` for the time in which ops compute.
template <class Visit>
void forEachOpTime(HostSet& hostSet, std::span<const HostId> hosts, const StepChoice& steps,
                   Visit visit) {
  for (const HostId host : hosts) {
    const Owners& owners = hostSet.model().owners(host);
    for (const DeviceWork& work : owners.work(host)) {
      if (!steps.has(host, work.step)) continue;
      visit(owners.sites()[work.site], work.family, static_cast<PicoSum>(work.time),
            work.leadsCall ? 1U : 0U, work.usesTensorCores);
    }
    if (hostSet.hasStreams()) continue;
    for (const HostStay& stay : owners.stays(host)) {
      const Site& site = owners.sites()[stay.site];
      if (site.op != kEmptyString && steps.has(host, stay.step))
        visit(site, site.family, static_cast<PicoSum>(stay.time), stay.costedCalls, false);
    }
  }
}

Utilisation measure(HostSet& hostSet, std::string name, const StepChoice& steps) {
  Utilisation use{std::move(name)};
  const std::vector<HostId> ranks = hostSet.ranks();
  double deviceSteps = 0;
  for (const HostId host : ranks) {
    const HostAccount& account = hostSet.model().account(host);
    const auto devices = static_cast<double>(std::max<size_t>(1, account.working.size()));
    const auto add = [&](Picos duration) {
      deviceSteps += devices;
      use.duration += devices * static_cast<PicoSum>(duration);
    };
    if (steps.isAll()) add(account.whole.duration());
    for (const MeasuredStep& step : hostSet.model().measuredSteps(host)) {
      if (!steps.isAll() && steps.has(host, step.index)) add(step.step->period);
    }
  }
  forEachOpTime(
      hostSet, ranks, steps,
      [&](const Site& site, KernelFamily family, PicoSum time, uint32_t, bool tensorCores) {
        use.busy += time;
        if (tensorCores) use.onTensorCores += time;
        if (site.cost != kNoCost) return;
        use.uncosted += time;
        if (multipliesMatrices(family)) use.uncostedProducts += time;
      });
  const Hardware& hardware = hostSet.hardware();
  const std::vector<CostUse> uses = findCostUses(hostSet, hardware, ranks, steps);
  const std::vector<CallCost>& costs = hostSet.owners().sites().costs;
  for (size_t i = 0; i < uses.size(); ++i) {
    const double flops = uses[i].calls * costs[i].flops;
    if (flops == 0) continue;
    if (std::isnan(use.flops)) use.flops = use.timeAtPeak = 0;
    use.flops += flops;
    use.timeAtPeak += flops / hardware.peakAt(uses[i].precision) * kPicosPerSecond;
  }
  for (double* figure : {&use.duration, &use.busy, &use.flops, &use.timeAtPeak, &use.uncosted,
                         &use.uncostedProducts, &use.onTensorCores})
    *figure /= deviceSteps;
  return use;
}

}  // namespace

std::vector<CostUse> findCostUses(HostSet& hostSet, const Hardware& hardware,
                                  std::span<const HostId> hosts, const StepChoice& steps) {
  for (const HostId host : hosts) hostSet.model().owners(host);
  const std::vector<CallCost>& costs = hostSet.model().owners(hosts[0]).sites().costs;
  std::vector<CostUse> uses(costs.size());
  forEachOpTime(
      hostSet, hosts, steps,
      [&](const Site& site, KernelFamily, PicoSum time, uint32_t calls, bool tensorCores) {
        if (site.cost == kNoCost) return;
        CostUse& use = uses[site.cost];
        use.calls += calls;
        use.time += time;
        use.usesTensorCores |= tensorCores;
      });
  for (size_t i = 0; i < uses.size(); ++i) {
    CostUse& use = uses[i];
    use.precision = hardware.precisionOf(costs[i].precision, use.usesTensorCores,
                                         use.calls * costs[i].flops / use.time * kPicosPerSecond);
  }
  return uses;
}

std::vector<Utilisation> findUtilisation(HostSet& hostSet, const std::string& step) {
  // First all that may pause.
  hostSet.owners();
  hostSet.hardware();
  const std::vector<KindSummary> kinds = summariseKinds(hostSet);
  if (kinds.empty()) return {measure(hostSet, "(whole profile)", {})};
  if (!step.empty()) return {measure(hostSet, step, StepChoice::named(hostSet, step))};
  std::vector<Utilisation> rows;
  for (const KindSummary& kind : kinds) {
    rows.push_back(
        measure(hostSet, std::string(kind.name), StepChoice::ofKind(hostSet, kind.name)));
    rows.back().steps = static_cast<double>(kind.count);
  }
  return rows;
}

}  // namespace tracelane
