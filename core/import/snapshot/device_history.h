#pragma once

#include <optional>
#include <vector>

#include "core/base/address_ranges.h"
#include "core/import/snapshot/snapshot_view.h"

namespace tracelane {

// One thing that an allocator did.
struct AllocatorEntry {
  enum class Action : uint8_t { kAllocate, kFree, kReserve, kRelease, kFail };

  Action action = Action::kAllocate;
  bool isExpandable = false;
  StringId stack = kEmptyString;
  StringId category = kEmptyString;
  // 0 where it is not recorded.
  int64_t timeUs = 0;
  // For kFail, the driver's free bytes.
  uint64_t address = 0;
  int64_t bytes = 0;
  uint64_t stream = 0;
};

// What a snapshot says of one device, from a known first state.
struct DeviceHistory {
  // What was there when the entries begin: segments, then blocks.
  std::vector<AllocatorEntry> start;
  // Each free is of a live block, and has that block's size.
  std::vector<AllocatorEntry> entries;
};

// `segments` are the device's at the end. The history is a ring, so its start is worked out from
// them.
DeviceHistory readDeviceHistory(SnapshotView& view, PickleValues::Items trace,
                                const std::vector<PickleValue>& segments);

}  // namespace tracelane
