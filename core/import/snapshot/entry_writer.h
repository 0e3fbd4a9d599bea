#pragma once

#include <vector>

#include "core/import/host_draft.h"
#include "core/import/snapshot/device_history.h"

namespace tracelane {

// Stands for pinned memory on the host.
constexpr int64_t kHostDevice = -1;

// Writes one device's entries as the events that PyTorch's profiler has for memory, with the totals
// after each. So the same tables and findings cover both.
class EntryWriter {
 public:
  EntryWriter(HostDraft& draft, Clock& clock, TrackBuilder& track, int64_t device);

  void write(const AllocatorEntry& entry, Picos time, bool predatesRecording);

 private:
  struct Keys {
    StringId deviceType, device, address, bytes, inUse, reserved, stream, stack, category, before,
        deviceFree, expandable;
  };

  HostDraft* draft_;
  Clock* clock_;
  TrackBuilder* track_;
  TypeEncoder encoder_;
  int64_t device_;
  Keys keys_;
  StringId category_;
  StringId blockName_;
  StringId segmentName_;
  StringId failureName_;
  std::vector<RawArg> args_;
  Picos lastTime_ = -1;
  // These wrap, as a damaged file's sizes may.
  uint64_t bytesInUse_ = 0;
  AddressRanges reserved_;
};

}  // namespace tracelane
