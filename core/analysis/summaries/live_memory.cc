#include "core/analysis/summaries/live_memory.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"
#include "core/model/memory/allocation.h"

namespace tracelane {
namespace {

// The live blocks of each owner and role.
std::vector<MemoryHolding> holdingsOfOwners(const MemoryMap& map, Moment moment) {
  KeyTable index;
  std::vector<MemoryHolding> holdings;
  auto unknown = static_cast<double>(map.usedBytes[moment]);
  for (const MemoryBlock& block : map.blocks) {
    if (block.born > moment) break;
    if (!block.isAliveAt(moment)) continue;
    MemoryHolding& holding =
        itemFor(pairKey(static_cast<uint64_t>(block.role), block.owner), index, holdings);
    const bool isLargest = holding.largest == nullptr || block.bytes > holding.largest->bytes;
    holding = {&map, isLargest ? &block : holding.largest,
               holding.bytes + static_cast<double>(block.bytes),
               holding.paddingBytes + static_cast<double>(block.paddingBytes),
               holding.blockCount + 1};
    unknown -= static_cast<double>(block.bytes);
  }
  if (unknown > 0) holdings.push_back({.map = &map, .bytes = unknown});
  return holdings;
}

// Outermost first.
std::vector<std::string_view> pathOf(const MemoryHolding& holding, MemoryGrouping grouping) {
  const BlockOwner& owner = holding.owner();
  const bool isOlder = holding.largest == nullptr || holding.largest->isOlder;
  if (isOlder && owner.stack.empty()) return {"(before the recording)"};
  std::vector<std::string_view> path;
  if (grouping == MemoryGrouping::kStack) {
    for (std::string_view rest = owner.stack; !rest.empty();) path.push_back(takePart(rest, "\n"));
    if (path.empty()) path.emplace_back("(no stack)");
    std::reverse(path.begin(), path.end());
  } else if (grouping == MemoryGrouping::kModule) {
    for (std::string_view rest = owner.module; !rest.empty();) path.push_back(takePart(rest, "/"));
    if (path.empty()) path.emplace_back("(no module)");
  } else {
    path.push_back(nameOf(holding.role()));
  }
  if (!owner.op.empty() && !path.back().ends_with(owner.op)) path.emplace_back(owner.op);
  return path;
}

}  // namespace

Moment MomentChoice::in(const Trace& trace, const MemoryMap& map) const {
  if (number) return std::min(*number, map.momentCount() - 1);
  if (!time) return map.peak;
  if (map.times.empty())
    throw invalidArgument(
        "A program's buffers have an order but no times. Give a moment's number.");
  const Picos own = *time - trace.hosts[map.host].clock.offset;
  const auto after = std::upper_bound(map.times.begin() + 1, map.times.end(), own);
  return static_cast<Moment>(after - map.times.begin() - 1);
}

std::optional<Picos> timeOf(const Trace& trace, const MemoryMap& map, Moment moment) {
  if (moment >= map.times.size()) return {};
  return map.times[moment] + trace.hosts[map.host].clock.offset;
}

const BlockOwner& MemoryHolding::owner() const {
  static const BlockOwner kNobody;
  return largest != nullptr ? map->owners[largest->owner] : kNobody;
}

std::vector<MemoryHolding> holdingsAt(const MemoryMap& map, Moment moment) {
  KeyTable index;
  std::vector<MemoryHolding> merged;
  std::vector<MemoryHolding> ofOwners = holdingsOfOwners(map, moment);
  sortBy(ofOwners, [](const MemoryHolding& each) {
    return each.largest != nullptr ? -each.largest->bytes : 1;
  });
  for (const MemoryHolding& each : ofOwners) {
    auto key = static_cast<uint64_t>(each.role());
    for (const std::string* part : {&each.owner().op, &each.owner().module, &each.owner().source})
      key = mixHash(key + 1, hashBytes(*part));
    MemoryHolding& sum = itemFor(key, index, merged);
    sum = {&map, sum.map != nullptr ? sum.largest : each.largest, sum.bytes + each.bytes,
           sum.paddingBytes + each.paddingBytes, sum.blockCount + each.blockCount};
  }
  sortBy(merged, [](const MemoryHolding& each) { return -each.bytes; });
  return merged;
}

std::array<double, kBlockRoleCount> bytesByRole(const std::vector<MemoryHolding>& holdings) {
  std::array<double, kBlockRoleCount> bytes{};
  for (const MemoryHolding& holding : holdings)
    bytes[static_cast<size_t>(holding.role())] += holding.bytes;
  return bytes;
}

std::vector<MemoryNode> memoryTree(const MemoryMap& map, Moment moment, MemoryGrouping grouping) {
  KeyTable index;
  std::vector<MemoryNode> nodes;
  std::vector<MemoryHolding> holdings = holdingsOfOwners(map, moment);
  sortBy(holdings, [](const MemoryHolding& each) { return -each.bytes; });
  for (const MemoryHolding& holding : holdings) {
    std::optional<uint32_t> parent;
    for (const std::string_view name : pathOf(holding, grouping)) {
      const uint32_t at = index.indexOf(pairKey(hashBytes(name), parent.value_or(UINT32_MAX)));
      if (at == nodes.size()) {
        nodes.push_back({.name = std::string(name), .parent = parent, .largest = holding.largest});
      }
      nodes[at].bytes += holding.bytes;
      nodes[at].blockCount += holding.blockCount;
      parent = at;
    }
    if (parent) nodes[*parent].selfBytes += holding.bytes;
  }
  return nodes;
}

FreePieces freePiecesAt(const MemoryMap& map, Moment moment, std::optional<size_t> segmentChanges,
                        uint64_t stream) {
  // PyTorch hands out multiples of this, and records what was asked for.
  constexpr uint64_t kGrainBytes = 512;
  AddressRanges free;
  for (size_t i = 0; i < segmentChanges.value_or(map.segments.size()); ++i) {
    const SegmentChange& change = map.segments[i];
    if (!segmentChanges && change.moment > moment) break;
    change.isRelease ? free.remove(change.start, change.range.end)
                     : free.add(change.start, change.range);
  }
  for (const MemoryBlock& block : map.blocks) {
    const uint64_t bytes =
        (static_cast<uint64_t>(block.bytes) + kGrainBytes - 1) / kGrainBytes * kGrainBytes;
    if (block.isAliveAt(moment)) free.remove(block.address, block.address + bytes);
  }
  FreePieces pieces{.totalBytes = static_cast<double>(free.totalBytes()),
                    .count = free.ranges().size()};
  for (const auto& [start, range] : free.ranges()) {
    const auto bytes = static_cast<double>(range.end - start);
    pieces.largestBytes = std::max(pieces.largestBytes, bytes);
    if (range.stream == stream)
      pieces.largestOfStreamBytes = std::max(pieces.largestOfStreamBytes, bytes);
  }
  return pieces;
}

FailureCause causeOf(const Trace& trace, const MemoryMap& map, const MemoryFailure& failure) {
  const Event event = trace.event(failure.event);
  const auto bytes = [&](Field field) {
    return static_cast<double>(std::abs(boundedBytes(fieldOf(trace, event, field))));
  };
  const double wanted = bytes(Field::kBytesChange);
  const double unused = std::max(0.0, bytes(Field::kPoolBytes) - bytes(Field::kBytesInUse));
  const double onDevice = bytes(Field::kDeviceFreeBytes);
  const std::string device = fieldOf(trace, event, Field::kDeviceFreeBytes)
                                 ? sentence(" The device had {} left.", {bytesText(onDevice)})
                                 : "";
  FailureCause cause{wanted, unused + onDevice >= wanted};
  if (!cause.isFragmented) {
    cause.why =
        sentence("Only {} of what the allocator held was free, so {} was missing however it lay.{}",
                 {bytesText(unused), bytesText(wanted - unused - onDevice), device});
    return cause;
  }
  if (map.segments.empty()) {
    cause.why = sentence("The allocator held {} that was free, but in no piece large enough.{}",
                         {bytesText(unused), device});
    return cause;
  }
  const auto stream =
      static_cast<uint64_t>(fieldOf(trace, event, Field::kMemoryStream).integer().value_or(0));
  const FreePieces pieces = freePiecesAt(map, failure.moment, failure.segmentChanges, stream);
  cause.why = sentence("The allocator held {} that was free, in {}, and the largest was {}.",
                       {bytesText(pieces.totalBytes), countText(pieces.count, "piece"),
                        bytesText(pieces.largestBytes)});
  if (pieces.largestBytes >= wanted) {
    cause.why += pieces.largestOfStreamBytes < wanted
                     ? " That one belongs to another stream."
                     : " That one is in a private pool, or over max_split_size_mb.";
  }
  cause.why += device;
  return cause;
}

}  // namespace tracelane
