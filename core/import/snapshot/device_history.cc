#include "core/import/snapshot/device_history.h"

#include <algorithm>
#include <utility>

#include "core/base/names.h"
#include "core/store/scans.h"

namespace tracelane {
namespace {

using Action = AllocatorEntry::Action;
using enum SnapshotKey;

std::optional<AllocatorEntry> readEntry(SnapshotView& view, PickleValue dict, bool completesFrees) {
  const SnapshotRecord fields = view.record(dict);
  const std::string_view action = view.text(fields[kAction]);
  AllocatorEntry entry;
  entry.timeUs =
      static_cast<int64_t>(view.integer(fields[kTimeUs]).value_or(0) % (uint64_t{1} << 53));
  if (action == "alloc" || action == "oom") {
    entry.action = action == "oom" ? Action::kFail : Action::kAllocate;
    entry.stack = view.stack(fields[kFrames]);
    if (fields[kCategory] != PickleValue()) entry.category = view.name(fields[kCategory]);
  } else if (action == (completesFrees ? "free_completed" : "free_requested") || action == "free") {
    entry.action = Action::kFree;
  } else if (isAnyOf(action, {"segment_alloc", "segment_map", "segment_free", "segment_unmap"})) {
    entry.action =
        isAnyOf(action, {"segment_alloc", "segment_map"}) ? Action::kReserve : Action::kRelease;
    entry.isExpandable = action.ends_with("map");
  } else {
    return {};
  }
  const std::optional<uint64_t> address =
      view.integer(fields[entry.action == Action::kFail ? kDeviceFree : kAddr]);
  if ((!address && entry.action != Action::kFail) || !view.integer(fields[kSize])) return {};
  entry.address = address.value_or(0);
  entry.bytes = view.bytes(fields[kSize]);
  entry.stream = view.integer(fields[kStream]).value_or(0);
  return entry;
}

// A recording may skip either half of a free.
bool hasCompletedFrees(SnapshotView& view, PickleValues::Items trace) {
  return std::any_of(trace.begin(), trace.end(), [&](PickleValue dict) {
    return view.text(view.record(dict)[kAction]) == "free_completed";
  });
}

class HistoryBuilder {
 public:
  explicit HistoryBuilder(SnapshotView& view) : view_(&view) {}

  void add(AllocatorEntry entry) {
    if (entry.action == Action::kAllocate || entry.action == Action::kFree) {
      const bool isFirstAtAddress = addresses_.slot(entry.address) == nullptr;
      int64_t& liveBytes = itemFor(entry.address, addresses_, liveBytes_);
      if (isFirstAtAddress) liveBytes = kNoBlock;
      if (isFirstAtAddress && entry.action == Action::kFree) {
        blocks_.push_back({.address = entry.address, .bytes = entry.bytes, .stream = entry.stream});
        liveBytes = entry.bytes;
      }
      // An allocation at a live address shows that its free was not recorded.
      if (liveBytes != kNoBlock) {
        entries_.push_back({.action = Action::kFree,
                            .timeUs = entry.timeUs,
                            .address = entry.address,
                            .bytes = liveBytes,
                            .stream = entry.stream});
      }
      liveBytes = entry.action == Action::kAllocate ? entry.bytes : kNoBlock;
      if (entry.action == Action::kFree) return;
    }
    entries_.push_back(entry);
  }

  // After all entries.
  void addSegment(PickleValue dict) {
    const SnapshotRecord segment = view_->record(dict);
    uint64_t address = view_->integer(segment[kAddress]).value_or(0);
    const uint64_t stream = view_->integer(segment[kStream]).value_or(0);
    reserved_.add(address, {address + static_cast<uint64_t>(view_->bytes(segment[kTotalSize])),
                            stream, view_->integer(segment[kIsExpandable]) == 1U});
    for (const PickleValue each : view_->list(segment[kBlocks])) {
      const SnapshotRecord block = view_->record(each);
      address = view_->integer(block[kAddress]).value_or(address);
      if (view_->text(block[kState]).starts_with("active") && addresses_.slot(address) == nullptr)
        addUnrecorded(block, address, stream);
      address += static_cast<uint64_t>(view_->bytes(block[kSize]));
    }
  }

  DeviceHistory finish() && {
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
      const uint64_t end = entry->address + static_cast<uint64_t>(entry->bytes);
      if (entry->action == Action::kReserve) reserved_.remove(entry->address, end);
      if (entry->action == Action::kRelease)
        reserved_.add(entry->address, {end, entry->stream, entry->isExpandable});
    }
    DeviceHistory history{.entries = std::move(entries_)};
    for (const auto& [address, range] : reserved_.ranges()) {
      history.start.push_back({.action = Action::kReserve,
                               .isExpandable = range.isExpandable,
                               .address = address,
                               .bytes = static_cast<int64_t>(range.end - address),
                               .stream = range.stream});
    }
    history.start.insert(history.start.end(), blocks_.begin(), blocks_.end());
    return history;
  }

 private:
  static constexpr int64_t kNoBlock = -1;

  void addUnrecorded(const SnapshotRecord& block, uint64_t address, uint64_t stream) {
    // Until PyTorch 2.1, a block kept these in a list of its uses.
    const PickleValues::Items uses = view_->list(block[kHistory]);
    const SnapshotRecord use = uses.empty() ? block : view_->record(uses[0]);
    PickleValue size = block[kSize];
    for (const PickleValue exact : {use[kRealSize], block[kRequestedSize]}) {
      if (view_->integer(exact)) size = exact;
    }
    blocks_.push_back({.stack = view_->stack(use[kFrames]),
                       .category = view_->name(block[kCategory]),
                       .address = address,
                       .bytes = view_->bytes(size),
                       .stream = stream});
  }

  SnapshotView* view_;
  std::vector<AllocatorEntry> entries_;
  // Those that were alive before the first entry.
  std::vector<AllocatorEntry> blocks_;
  AddressRanges reserved_;
  KeyTable addresses_;
  std::vector<int64_t> liveBytes_;
};

}  // namespace

DeviceHistory readDeviceHistory(SnapshotView& view, PickleValues::Items trace,
                                const std::vector<PickleValue>& segments) {
  HistoryBuilder builder(view);
  const bool completesFrees = hasCompletedFrees(view, trace);
  size_t next = 0;
  repeatInBatches([&] {
    if (next == trace.size()) return false;
    if (const auto entry = readEntry(view, trace[next++], completesFrees)) builder.add(*entry);
    return true;
  });
  for (const PickleValue segment : segments) builder.addSegment(segment);
  return std::move(builder).finish();
}

}  // namespace tracelane
