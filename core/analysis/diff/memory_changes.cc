#include "core/analysis/diff/memory_changes.h"

#include <cmath>

#include "core/analysis/summaries/live_memory.h"
#include "core/base/names.h"
#include "core/base/wording.h"
#include "core/model/memory/memory_maps.h"

namespace tracelane {
namespace {

// Without its folders, which differ from machine to machine.
std::string nameOf(const BlockOwner& owner) {
  const std::string place(lastPart(owner.source, "/"));
  if (owner.op.empty()) return place.empty() ? "(no owner)" : place;
  return place.empty() ? owner.op : owner.op + " at " + place;
}

Measurement& measurementOf(std::string_view name, KeyTable& index, Measurements& list) {
  Measurement& found = itemFor(hashBytes(name), index, list);
  found.name = name;
  return found;
}

const MemoryMap* measurePeaks(HostSet& hostSet, Measurements& peaks) {
  KeyTable index;
  const auto raise = [&](std::string_view name, int64_t bytes) {
    double& peak = measurementOf(name, index, peaks).value;
    peak = std::max(peak, static_cast<double>(bytes));
  };
  // Of each allocator, on the host where it is highest.
  std::pair<HostId, const Allocator*> fullest;
  const auto peakOf = [](const Allocator& allocator) {
    return allocator.samples[allocator.peak].bytesInUse;
  };
  for (const HostId host : hostSet.hosts()) {
    if (!hostSet.roles().host(host).isRank && hostSet.trace().hosts[host].hasTimeline) continue;
    for (const Allocator& allocator : hostSet.model().allocators(host)) {
      raise(allocator.name, peakOf(allocator));
      if (fullest.second == nullptr || peakOf(allocator) > peakOf(*fullest.second))
        fullest = {host, &allocator};
    }
  }
  if (fullest.second != nullptr) return &mapOf(hostSet, fullest.first, *fullest.second);
  if (hostSet.hasTimeline()) return nullptr;

  const MemoryMap* largest = nullptr;
  for (const MemoryMap* map : memoryMaps(hostSet)) {
    // A program's id changes from run to run.
    std::string_view label = map->program;
    raise(std::string(takePart(label, "(")) + map->name.substr(map->program.size()),
          map->peakBytes());
    if (largest == nullptr || map->peakBytes() > largest->peakBytes()) largest = map;
  }
  return largest;
}

std::string describeLargest(const std::vector<Change>& changes, double direction,
                            std::string_view pattern) {
  for (const Change& change : changes) {
    if (change.status == Change::Status::kNoise || change.delta * direction <= 0) continue;
    return sentence(pattern, {quotedName(change.name), bytesText(std::fabs(change.delta)),
                              direction > 0 ? "more" : "less"});
  }
  return {};
}

}  // namespace

void summariseMemory(HostSet& hostSet, RunSummary& summary) {
  const MemoryMap* fullest = measurePeaks(hostSet, summary.memory);
  if (fullest == nullptr || fullest->blocks.empty()) return;
  KeyTable roles;
  KeyTable owners;
  for (const MemoryHolding& holding : holdingsAt(*fullest, fullest->peak)) {
    measurementOf(nameOf(holding.role()), roles, summary.memoryRoles).value += holding.bytes;
    measurementOf(nameOf(holding.owner()), owners, summary.memoryOwners).value += holding.bytes;
  }
}

std::string describeMemoryChange(const Diff& diff) {
  if (!diff.peakMemory)
    return "One of the two has no times, and one has no memory, so there is nothing to compare.";
  const Change& peak = *diff.peakMemory;
  const std::string sizes = sentence("{} against {}", {bytesText(peak.b), bytesText(peak.a)});
  if (peak.status == Change::Status::kNoise)
    return sentence("B's peak memory is the same as A's: {}.", {sizes});
  return sentence(
      "B's peak memory is {}{} than A's: {}.{}{}",
      {peak.a > 0 ? percentText(std::fabs(peak.delta), peak.a) + ' ' : "",
       peak.delta > 0 ? "higher" : "lower", sizes,
       describeLargest(diff.memoryRoles, peak.delta, " Of the roles, {} holds {} {}."),
       describeLargest(diff.memoryOwners, peak.delta, " Of the owners, {} holds {} {}.")});
}

}  // namespace tracelane
