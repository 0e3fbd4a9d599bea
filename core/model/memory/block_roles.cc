#include "core/model/memory/block_roles.h"

#include <algorithm>
#include <map>

#include "core/base/key_table.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

// When the phases next allocate, as seen from one block. kNeverFreed where they do not.
struct Upcoming {
  Moment forward = kNeverFreed;
  Moment backward = kNeverFreed;
  Moment optimizer = kNeverFreed;
  // The first of a forward pass or an optimizer that follows `backward`.
  Moment afterBackward = kNeverFreed;
};

class RoleFinder {
 public:
  explicit RoleFinder(const MemoryMap& map) : map_(&map) {}

  // Takes the blocks from the newest to the oldest.
  BlockRole next(const MemoryBlock& block) {
    const Phase phase = map_->owners[block.owner].phase;
    const BlockRole role = roleOf(block, phase);
    if (block.isOlder) return role;
    if (phase == Phase::kForward) upcoming_.forward = block.born;
    if (phase == Phase::kOptimizer) upcoming_.optimizer = block.born;
    if (phase == Phase::kBackward) {
      upcoming_.backward = block.born;
      upcoming_.afterBackward = std::min(upcoming_.forward, upcoming_.optimizer);
    }
    return role;
  }

 private:
  // Gradients are dropped before the next forward pass. So where no optimizer allocates between
  // the passes, they are the blocks that outlive the last allocation of their own.
  [[nodiscard]] bool outlivesBackward(const MemoryBlock& block) const {
    const Moment end = std::min(upcoming_.forward, upcoming_.optimizer);
    if (block.freed == kNeverFreed || block.freed > end) return true;
    if (upcoming_.optimizer == end && end != kNeverFreed) return false;
    return block.freed > lastBackward_;
  }

  BlockRole roleOf(const MemoryBlock& block, Phase phase) {
    const bool isKept = block.freed == kNeverFreed;
    const auto outlives = [&](Moment moment) { return isKept || block.freed > moment; };
    switch (phase) {
      case Phase::kModelSetUp:
        return outlives(upcoming_.forward) ? BlockRole::kParameter : BlockRole::kTemporary;
      case Phase::kOptimizer:
        return outlives(upcoming_.forward) ? BlockRole::kOptimizerState : BlockRole::kTemporary;
      case Phase::kBackward:
        if (upcoming_.backward >= std::min(upcoming_.forward, upcoming_.optimizer))
          lastBackward_ = block.born;
        return outlivesBackward(block) ? BlockRole::kGradient : BlockRole::kTemporary;
      case Phase::kForward:
        if (!outlives(upcoming_.backward)) return BlockRole::kTemporary;
        // What outlasts its own step may be anything: a weight, a cache or a leak.
        return upcoming_.backward != kNeverFreed &&
                       !(isKept && upcoming_.afterBackward != kNeverFreed)
                   ? BlockRole::kActivation
                   : BlockRole::kUnknown;
      case Phase::kUnknown:
        break;
    }
    return BlockRole::kUnknown;
  }

  const MemoryMap* map_;
  Upcoming upcoming_;
  // The last allocation of the backward pass that is being walked.
  Moment lastBackward_ = kNeverFreed;
};

// The last temporaries of a backward pass outlive its last allocation, as its gradients do. They
// are told by their like, which were freed sooner.
void demoteLastTemporaries(MemoryMap& map) {
  KeyTable index;
  std::vector<int64_t> votes;
  const auto votesOf = [&](const MemoryBlock& block) -> int64_t& {
    return itemFor(pairKey(static_cast<uint64_t>(block.bytes), block.owner), index, votes);
  };
  for (const MemoryBlock& block : map.blocks) {
    if (map.owners[block.owner].phase == Phase::kBackward)
      votesOf(block) += block.role == BlockRole::kGradient ? 1 : -1;
  }
  // One that lives into the next phase is no guess.
  Moment nextPhase = kNeverFreed;
  for (auto block = map.blocks.rbegin(); block != map.blocks.rend(); ++block) {
    if (map.owners[block->owner].phase != Phase::kBackward) {
      nextPhase = block->born;
    } else if (block->role == BlockRole::kGradient && block->freed < nextPhase &&
               votesOf(*block) < 0) {
      block->role = BlockRole::kTemporary;
    }
  }
}

// A model that was built before the recording has no stack. But each weight has a gradient of its
// size, and an optimizer keeps whole copies. That gives the totals, though not which block is
// which.
void matchOlderBlocksToGradients(MemoryMap& map) {
  constexpr size_t kMostCopies = 4;
  const auto last =
      std::find_if(map.blocks.rbegin(), map.blocks.rend(),
                   [](const MemoryBlock& block) { return block.role == BlockRole::kGradient; });
  if (last == map.blocks.rend()) return;
  struct OfSize {
    size_t gradientCount = 0;
    std::vector<MemoryBlock*> older;
  };
  std::map<int64_t, OfSize> sizes;
  for (MemoryBlock& block : map.blocks) {
    if (block.role == BlockRole::kParameter) return;
    if (block.role == BlockRole::kGradient && block.isAliveAt(last->born))
      ++sizes[block.bytes].gradientCount;
    if (block.role == BlockRole::kUnknown && block.isOlder && block.isAliveAt(last->born))
      sizes[block.bytes].older.push_back(&block);
  }
  double unmatchedBytes = 0;
  double allBytes = 0;
  for (const auto& [bytes, each] : sizes) {
    const double total = static_cast<double>(bytes) * static_cast<double>(each.gradientCount);
    allBytes += total;
    if (each.older.size() < each.gradientCount) unmatchedBytes += total;
  }
  if (unmatchedBytes > allBytes / 10) return;
  for (auto& [bytes, each] : sizes) {
    if (each.gradientCount == 0) continue;
    sortBy(each.older, [](const MemoryBlock* block) { return block->freed != kNeverFreed; });
    const size_t copies = std::min(kMostCopies, each.older.size() / each.gradientCount);
    for (size_t i = 0; i < copies * each.gradientCount; ++i)
      each.older[i]->role =
          i < each.gradientCount ? BlockRole::kParameter : BlockRole::kOptimizerState;
  }
}

}  // namespace

void inferRoles(MemoryMap& map) {
  RoleFinder finder(map);
  for (auto block = map.blocks.rbegin(); block != map.blocks.rend(); ++block) {
    const BlockRole role = finder.next(*block);
    if (block->role == BlockRole::kUnknown) block->role = role;
  }
  demoteLastTemporaries(map);
  matchOlderBlocksToGradients(map);
}

}  // namespace tracelane
