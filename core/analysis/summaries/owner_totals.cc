#include "core/analysis/summaries/owner_totals.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/owners/class_paths.h"

namespace tracelane {
namespace {

// Which of a site's two trees is meant.
struct Aspect {
  PathIndex Site::*path;
  uint32_t HostStay::*calls;
  PathTree Sites::*tree;
  std::string_view unowned;
};
constexpr Aspect kModules{&Site::module, &HostStay::moduleCalls, &Sites::modules, "(no module)"};
constexpr Aspect kSources{&Site::source, &HostStay::sourceCalls, &Sites::sources, "(no line)"};

void keepLongest(OwnerSums& sums, EventId event, Picos time) {
  if (time <= sums.longest) return;
  sums.event = event;
  sums.longest = time;
}

void addBelow(OwnerSums& sums, const OwnerSums& below) {
  sums.device += below.device;
  sums.backwardDevice += below.backwardDevice;
  sums.host += below.host;
  sums.backwardHost += below.backwardHost;
  sums.kernels += below.kernels;
  keepLongest(sums, below.event, below.longest);
}

void addOwn(OwnerSums& sums, const OwnerSums& other) {
  sums.selfDevice += other.selfDevice;
  sums.selfHost += other.selfHost;
  sums.calls += other.calls;
}

// How often the work of one site ran, though each run may be several kernels.
struct Runs {
  void add(const DeviceWork& work) {
    if (count == 0) firstName = work.name;
    if (work.isReplayed ? std::exchange(lastReplay, work.launch) != work.launch
                        : work.name == firstName)
      ++count;
  }

  double count = 0;
  StringId firstName = kEmptyString;
  EventId lastReplay = kNoEvent;
};

void divide(OwnerSums& sums, double divisor) {
  for (double* figure : {&sums.device, &sums.selfDevice, &sums.backwardDevice, &sums.host,
                         &sums.selfHost, &sums.backwardHost, &sums.calls, &sums.kernels})
    *figure /= divisor;
}

// By node. The root has only what has no owner.
std::vector<OwnerSums> sumsOf(HostSet& hostSet, const StepChoice& steps, const Aspect& aspect) {
  const Owners& owners = hostSet.owners();
  const Sites& sites = owners.sites();
  const PathTree& tree = sites.*aspect.tree;
  std::vector<OwnerSums> sums(tree.size());
  std::vector<Runs> runs(sites.size());
  for (const HostId host : hostSet.hosts()) {
    for (const HostStay& stay : owners.stays(host)) {
      if (!steps.has(host, stay.step)) continue;
      OwnerSums& own = sums[sites[stay.site].*aspect.path];
      own.host = own.selfHost += static_cast<PicoSum>(stay.time);
      if (sites[stay.site].backward) own.backwardHost += static_cast<PicoSum>(stay.time);
      own.calls += stay.*aspect.calls;
      if (!hostSet.hasStreams()) runs[stay.site].count += stay.opCalls;
      keepLongest(own, stay.firstEvent, 0);
    }
    for (const DeviceWork& work : owners.work(host)) {
      if (!steps.has(host, work.step)) continue;
      OwnerSums& own = sums[sites[work.site].*aspect.path];
      own.device = own.selfDevice += static_cast<PicoSum>(work.time);
      if (sites[work.site].backward) own.backwardDevice += static_cast<PicoSum>(work.time);
      ++own.kernels;
      runs[work.site].add(work);
      keepLongest(own, work.id, work.time);
    }
  }
  // A scope that exists only in the names of its ops ran as often as the most frequent of them.
  std::vector<double> mostRuns(tree.size());
  for (SiteIndex site = 0; site < runs.size(); ++site) {
    double& most = mostRuns[sites[site].*aspect.path];
    most = std::max(most, runs[site].count);
  }
  for (size_t node = tree.size(); node-- > 1;) {
    if (sums[node].calls == 0) sums[node].calls = mostRuns[node];
    const PathIndex parent = tree[static_cast<PathIndex>(node)].parent;
    if (parent == kNoPath) continue;
    addBelow(sums[parent], sums[node]);
    mostRuns[parent] = std::max(mostRuns[parent], mostRuns[node]);
  }
  sums[kNoPath].calls = kUnknown;
  for (OwnerSums& each : sums) divide(each, steps.divisor());
  return sums;
}

void setShares(HostSet& hostSet, std::vector<OwnerRow>& rows) {
  const bool onDevice = hostSet.hasStreams();
  PicoSum whole = 0;
  for (const OwnerRow& row : rows) whole += onDevice ? row.selfDevice : row.selfHost;
  for (OwnerRow& row : rows) row.share = (onDevice ? row.device : row.host) / whole;
}

std::vector<OwnerRow> rowsOf(HostSet& hostSet, const PathTree& tree,
                             const std::vector<OwnerSums>& sums, std::string_view unowned) {
  std::vector<std::vector<PathIndex>> children(tree.size());
  for (const uint32_t node : sortedIndexes(sums.size(), [&](uint32_t a, uint32_t b) {
         return std::pair(sums[a].device, sums[a].host) < std::pair(sums[b].device, sums[b].host);
       })) {
    if (sums[node].event != kNoEvent) children[tree[node].parent].push_back(node);
  }
  std::vector<OwnerRow> rows;
  // The root is among its own children, as the row of what has no owner.
  for (std::vector<PathIndex> pending = children[kNoPath]; !pending.empty();) {
    const PathIndex node = pending.back();
    pending.pop_back();
    OwnerRow& row = rows.emplace_back(OwnerRow{sums[node], node, tree[node].parent});
    row.name = node == kNoPath ? unowned : tree.name(node);
    if (node == kNoPath) continue;
    row.path = tree.path(node);
    row.depth = tree[node].depth - 1;
    row.isModule = tree[node].isModule;
    pending.insert(pending.end(), children[node].begin(), children[node].end());
  }
  setShares(hostSet, rows);
  return rows;
}

bool isRecursive(const PathTree& tree, PathIndex node) {
  for (PathIndex at = tree[node].parent; at != kNoPath; at = tree[at].parent) {
    if (tree[at].name == tree[node].name) return true;
  }
  return false;
}

}  // namespace

std::vector<OwnerRow> findModules(HostSet& hostSet, const StepChoice& steps) {
  const PathTree& modules = hostSet.owners().sites().modules;
  std::vector<OwnerRow> rows =
      rowsOf(hostSet, modules, sumsOf(hostSet, steps, kModules), kModules.unowned);
  const ClassPaths classes(modules);
  for (OwnerRow& row : rows) row.folded = classes.of(row.id);
  return rows;
}

std::vector<OwnerRow> findFoldedModules(HostSet& hostSet, const StepChoice& steps) {
  const std::vector<OwnerSums> sums = sumsOf(hostSet, steps, kModules);
  const PathTree& modules = hostSet.owners().sites().modules;
  const ClassPaths classes(modules);
  std::vector<OwnerSums> folded(classes.tree().size());
  std::vector<std::vector<PathIndex>> members(folded.size());
  for (PathIndex node = 0; node < sums.size(); ++node) {
    if (sums[node].event == kNoEvent) continue;
    addBelow(folded[classes.of(node)], sums[node]);
    addOwn(folded[classes.of(node)], sums[node]);
    members[classes.of(node)].push_back(node);
  }
  std::vector<OwnerRow> rows = rowsOf(hostSet, classes.tree(), folded, kModules.unowned);
  for (OwnerRow& row : rows) {
    row.instances = static_cast<uint32_t>(members[row.id].size());
    if (row.instances > 1 || row.id == kNoPath) continue;
    row.name = modules.name(members[row.id][0]);
    row.path = modules.path(members[row.id][0]);
  }
  return rows;
}

std::vector<OwnerRow> findCallPaths(HostSet& hostSet, const StepChoice& steps) {
  return rowsOf(hostSet, hostSet.owners().sites().sources, sumsOf(hostSet, steps, kSources),
                kSources.unowned);
}

std::vector<OwnerRow> findSourceLines(HostSet& hostSet, const StepChoice& steps) {
  const std::vector<OwnerSums> sums = sumsOf(hostSet, steps, kSources);
  const PathTree& tree = hostSet.owners().sites().sources;
  KeyTable index;
  std::vector<OwnerRow> rows;
  for (PathIndex node = 0; node < sums.size(); ++node) {
    if (sums[node].event == kNoEvent) continue;
    OwnerRow& row = itemFor(tree[node].name, index, rows);
    row.id = node;
    row.name = node == kNoPath ? kSources.unowned : tree.name(node);
    addOwn(row, sums[node]);
    if (!isRecursive(tree, node)) addBelow(row, sums[node]);
  }
  setShares(hostSet, rows);
  sortByCost(rows);
  return rows;
}

void sortByCost(std::vector<OwnerRow>& rows) {
  sortBy(rows, [](const OwnerRow& row) { return std::pair(-row.device, -row.host); });
}

std::vector<FamilyTotal> findFamilies(HostSet& hostSet, const StepChoice& steps) {
  const Owners& owners = hostSet.owners();
  std::vector<FamilyTotal> totals(kKernelFamilyNames.size());
  PicoSum whole = 0;
  for (const HostId host : hostSet.hosts()) {
    for (const DeviceWork& work : owners.work(host)) {
      if (!steps.has(host, work.step)) continue;
      FamilyTotal& total = totals[static_cast<size_t>(work.family)];
      const auto time = static_cast<PicoSum>(work.time);
      total.family = work.family;
      ++total.count;
      total.time += time;
      if (work.usesTensorCores) total.tensorCoreTime += time;
      if (!total.longest || work.time > total.longest->time) total.longest = work;
      whole += time;
    }
  }
  std::erase_if(totals, [](const FamilyTotal& total) { return !total.longest; });
  for (FamilyTotal& total : totals) {
    total.share = total.time / whole;
    for (double* figure : {&total.count, &total.time, &total.tensorCoreTime})
      *figure /= steps.divisor();
  }
  sortBy(totals, [](const FamilyTotal& total) { return -total.time; });
  return totals;
}

}  // namespace tracelane
