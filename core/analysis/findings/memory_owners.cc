#include "core/analysis/findings/memory_owners.h"

#include <algorithm>

#include "core/analysis/findings/advice.h"
#include "core/analysis/findings/finding_query.h"
#include "core/analysis/summaries/live_memory.h"
#include "core/model/memory/memory_maps.h"

namespace tracelane {
namespace {

constexpr size_t kHoldersShown = 3;

constexpr std::array<std::string_view, kBlockRoleCount> kRolePlurals = {
    "of unknown use", "constants", "parameters",  "optimizer state", "inputs",
    "outputs",        "gradients", "activations", "temporaries"};

std::vector<const MemoryMap*> ownedMaps(HostSet& hostSet) {
  const Trace& trace = hostSet.trace();
  std::vector<const MemoryMap*> maps;
  bool anyHasTimeline = false;
  for (const HostId host : hostSet.hosts()) {
    anyHasTimeline |= trace.hosts[host].hasTimeline;
    // An export of a snapshot has its segments too.
    if (trace.hosts[host].hasTimeline &&
        (hostSet.roles().host(host).threadTraits & trait::kMemorySegment) == 0)
      continue;
    for (const Allocator& allocator : hostSet.model().allocators(host))
      maps.push_back(&mapOf(hostSet, host, allocator));
  }
  return maps.empty() && !anyHasTimeline ? memoryMaps(hostSet) : maps;
}

std::string rowsOfMap(const Trace& trace, std::string_view table, const MemoryMap& map) {
  return sentence(
      "{} WHERE allocator = {}{}",
      {table, sqlText(map.name), map.program.empty() ? " AND " + isOnHost(trace, map.host) : ""});
}

std::string placeOf(FindingContext& context, const MemoryMap& map) {
  if (!map.program.empty()) return "program " + quotedName(map.name);
  return "allocator " + quotedName(map.name) + context.onHost(map.host);
}

// ` by "aten::mul" at "train.py:12"`
std::string originOf(const BlockOwner& owner) {
  constexpr size_t kLongestPlaceBytes = 80;
  std::string text = owner.op.empty() ? "" : " by " + quotedName(owner.op);
  std::string_view place = owner.source;
  while (place.size() > kLongestPlaceBytes && place.find('/') != std::string_view::npos)
    takePart(place, "/");
  return place.empty() ? text : text + " at " + quotedName(place);
}

// The live blocks of one op and line, whatever their module and role.
struct Holder {
  const BlockOwner* owner = nullptr;
  EventId event = kNoEvent;
  double bytes = 0;
  size_t blockCount = 0;
  // How many cycles added to it, and the last of them.
  size_t cycleCount = 0;
  size_t lastCycle = 0;

  [[nodiscard]] std::string condition() const {
    return sentence("op = {} AND source = {}", {sqlText(owner->op), sqlText(owner->source)});
  }
};

Holder& holderOf(const BlockOwner& owner, EventId event, KeyTable& index,
                 std::vector<Holder>& holders) {
  Holder& holder =
      itemFor(mixHash(hashBytes(owner.op) + 1, hashBytes(owner.source)), index, holders);
  if (holder.owner == nullptr) holder = {&owner, event};
  return holder;
}

std::string_view adviceFor(const std::array<double, kBlockRoleCount>& roles, double peak) {
  const auto holdsMuch = [&](BlockRole role) {
    return 3 * roles[static_cast<size_t>(role)] > peak;
  };
  if (holdsMuch(BlockRole::kActivation))
    return "To lower it, shrink the batch, or recompute activations in the backward pass.";
  if (holdsMuch(BlockRole::kOptimizerState))
    return "To lower it, shard the optimizer's state among the ranks, or keep it in fewer bits.";
  return {};
}

void addPeak(FindingContext& context, const MemoryMap& map) {
  const std::vector<MemoryHolding> holdings = holdingsAt(map, map.peak);
  const auto peak = static_cast<double>(map.peakBytes());
  const auto held = [](const std::string& condition) {
    return sentence("sum(bytes) FILTER (WHERE {})", {condition});
  };
  Finding& finding = context.add("peak-memory");
  finding.weight = Finding::Weight::kFact;
  finding.from = rowsOfMap(context.trace, "memory_owners", map);
  finding.figures = {Figure::bytes("Peak", peak, "sum(bytes)")};
  if (const std::optional<Picos> time = timeOf(context.trace, map, map.peak)) {
    finding.host = map.host;
    finding.range = {*time, *time};
  }
  const std::array<double, kBlockRoleCount> roles = bytesByRole(holdings);
  for (uint8_t role = 0; role < kBlockRoleCount; ++role) {
    if (100 * roles[role] <= peak) continue;
    finding.figures.push_back(Figure::bytes(capitalized(std::string(kRolePlurals[role])),
                                            roles[role],
                                            held("role = " + sqlText(nameOf(BlockRole{role})))));
  }

  KeyTable index;
  std::vector<Holder> holders;
  for (const MemoryHolding& holding : holdings) {
    if (originOf(holding.owner()).empty()) continue;
    Holder& holder = holderOf(holding.owner(), holding.largest->event, index, holders);
    holder.bytes += holding.bytes;
    holder.blockCount += holding.blockCount;
  }
  sortBy(holders, [](const Holder& holder) { return -holder.bytes; });
  holders.resize(std::min(holders.size(), kHoldersShown));
  for (const Holder& holder : holders) {
    finding.evidence.push_back(sentence(
        "{} in {} was allocated{}.",
        {bytesText(holder.bytes), countText(holder.blockCount, "block"), originOf(*holder.owner)}));
    if (holder.event != kNoEvent) finding.events.push_back(holder.event);
  }
  finding.evidence.insert(finding.evidence.end(), map.notes.begin(), map.notes.end());
  finding.summary = sentence("Memory in {} peaks at {}", {placeOf(context, map), bytesText(peak)});
  if (!holders.empty())
    finding.summary += sentence(", and its largest owner holds {}, allocated{}",
                                {bytesText(holders[0].bytes), originOf(*holders[0].owner)});
  finding.summary += '.';
  finding.advice = adviceFor(roles, peak);
}

// The first moment of each turn of the program's loop: the backward passes or, with none, the
// returns to the first place in the model that allocated.
std::vector<Moment> cycleStarts(const MemoryMap& map) {
  std::vector<Moment> passes;
  std::vector<Moment> returns;
  const BlockOwner* anchor = nullptr;
  Phase last = Phase::kUnknown;
  for (const MemoryBlock& block : map.blocks) {
    const BlockOwner& owner = map.owners[block.owner];
    if (block.isOlder || owner.phase == Phase::kUnknown || owner.phase == Phase::kModelSetUp)
      continue;
    if (owner.phase == Phase::kBackward && last != Phase::kBackward) passes.push_back(block.born);
    last = owner.phase;
    if (anchor == nullptr && !owner.module.empty()) anchor = &owner;
    if (anchor != nullptr && owner.stack == anchor->stack) returns.push_back(block.born);
  }
  return passes.empty() ? returns : passes;
}

// Blocks that one place allocates turn after turn, and that are never freed.
void addLeak(FindingContext& context, const MemoryMap& map) {
  constexpr size_t kLeastCycles = 3;
  constexpr double kLeastBytes = 1 << 20;
  const std::vector<Moment> starts = cycleStarts(map);
  if (starts.size() <= kLeastCycles) return;
  KeyTable index;
  std::vector<Holder> holders;
  size_t cycle = 0;
  for (const MemoryBlock& block : map.blocks) {
    // The first turn sets things up, and the last may not have ended.
    if (block.born < starts.front() || block.born >= starts.back() || block.freed != kNeverFreed)
      continue;
    while (block.born >= starts[cycle]) ++cycle;
    Holder& holder = holderOf(map.owners[block.owner], block.event, index, holders);
    holder.bytes += static_cast<double>(block.bytes);
    ++holder.blockCount;
    if (std::exchange(holder.lastCycle, cycle) != cycle) ++holder.cycleCount;
  }
  // A cache stops growing, so a leak must go on into the last quarter.
  std::erase_if(holders, [&](const Holder& holder) {
    return holder.cycleCount < kLeastCycles || 4 * holder.lastCycle < 3 * (starts.size() - 1);
  });
  sortBy(holders, [](const Holder& holder) { return -holder.bytes; });
  double kept = 0;
  for (const Holder& holder : holders) kept += holder.bytes;
  if (kept < std::max(kLeastBytes, 0.01 * static_cast<double>(map.usedBytes.back()))) return;

  const Holder& most = holders[0];
  const auto turns = static_cast<double>(starts.size() - 1);
  Finding& finding = context.add("memory-growth");
  finding.host = map.host;
  finding.range = {timeOf(context.trace, map, starts.front()).value_or(0),
                   timeOf(context.trace, map, starts.back()).value_or(0)};
  finding.events = {most.event};
  finding.summary =
      sentence("Memory in {} leaks about {} an iteration: {} that is allocated{} is never freed.",
               {placeOf(context, map), bytesText(kept / turns), bytesText(most.bytes),
                originOf(*most.owner)});
  finding.evidence = {
      sentence("That place keeps new blocks in {} of {} iterations.",
               {std::to_string(most.cycleCount), std::to_string(starts.size() - 1)})};
  finding.figures = {Figure::bytes("Never freed", most.bytes, "sum(bytes)"),
                     Figure::count("Blocks", most.blockCount, "count(*)")};
  finding.from =
      sentence("{}\nAND {} AND end_moment IS NULL AND start_moment >= {} AND start_moment < {}",
               {rowsOfMap(context.trace, "allocations", map), most.condition(),
                std::to_string(starts.front()), std::to_string(starts.back())});
  finding.advice = kLeakAdvice;
}

}  // namespace

const MemoryMap* fullestOwnedMap(HostSet& hostSet) {
  const std::vector<const MemoryMap*> maps = ownedMaps(hostSet);
  const auto fullest = std::max_element(
      maps.begin(), maps.end(), [](auto* a, auto* b) { return a->peakBytes() < b->peakBytes(); });
  return fullest == maps.end() || (*fullest)->peakBytes() <= 0 ? nullptr : *fullest;
}

std::string describeRoles(const MemoryMap& map, Moment moment) {
  const std::array<double, kBlockRoleCount> roles = bytesByRole(holdingsAt(map, moment));
  const auto used = static_cast<double>(map.usedBytes[moment]);
  if (roles[0] >= used) return {};
  std::string text;
  for (const uint32_t role :
       sortedIndexes(roles.size(), [&](uint32_t a, uint32_t b) { return roles[a] > roles[b]; })) {
    if (100 * roles[role] > used)
      text += sentence("{}{} {}", {text.empty() ? "" : ", ", percentText(roles[role], used),
                                   kRolePlurals[role]});
  }
  return text;
}

void findMemoryOwners(FindingContext& context) {
  const MemoryMap* fullest = fullestOwnedMap(context.hostSet);
  if (fullest == nullptr) return;
  for (const MemoryMap* map : ownedMaps(context.hostSet)) {
    if (map->program.empty() && context.find("memory-growth") == nullptr) addLeak(context, *map);
  }
  addPeak(context, *fullest);
}

}  // namespace tracelane
