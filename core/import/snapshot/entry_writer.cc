#include "core/import/snapshot/entry_writer.h"

#include <algorithm>

namespace tracelane {

using Action = AllocatorEntry::Action;

EntryWriter::EntryWriter(HostDraft& draft, Clock& clock, TrackBuilder& track, int64_t device)
    : draft_(&draft),
      clock_(&clock),
      track_(&track),
      encoder_(draft.types()),
      device_(device),
      keys_([&strings = draft.strings()] {
        return Keys{strings.intern("Device Type"),
                    strings.intern("Device Id"),
                    strings.intern("Addr"),
                    strings.intern("Bytes"),
                    strings.intern("Total Allocated"),
                    strings.intern("Total Reserved"),
                    strings.intern("Stream"),
                    strings.intern("Allocation Stack"),
                    strings.intern("Block Category"),
                    strings.intern("Before Recording"),
                    strings.intern("Device Free"),
                    strings.intern("Expandable")};
      }()),
      category_(draft.strings().intern("memory_snapshot")),
      blockName_(draft.strings().intern("[memory]")),
      segmentName_(draft.strings().intern("[segment]")),
      failureName_(draft.strings().intern("[OutOfMemory]")) {}

void EntryWriter::write(const AllocatorEntry& entry, Picos time, bool predatesRecording) {
  const bool isSegment = entry.action == Action::kReserve || entry.action == Action::kRelease;
  const bool givesBack = entry.action == Action::kFree || entry.action == Action::kRelease;
  const auto change = static_cast<uint64_t>(givesBack ? -entry.bytes : entry.bytes);
  const uint64_t end = entry.address + static_cast<uint64_t>(entry.bytes);
  if (entry.action == Action::kReserve)
    reserved_.add(entry.address, {end, entry.stream, entry.isExpandable});
  if (entry.action == Action::kRelease) reserved_.remove(entry.address, end);
  if (!isSegment && entry.action != Action::kFail) bytesInUse_ += change;

  // Many entries share a microsecond. A picosecond between them keeps their order.
  lastTime_ = std::max(time, lastTime_ + 1);
  ++draft_->host.eventCount;
  if (!clock_->admit(lastTime_, lastTime_)) return;

  args_.clear();
  const auto add = [&](StringId key, uint64_t bits, ArgKind kind = ArgKind::kInt) {
    args_.push_back({{key, kind}, bits});
  };
  add(keys_.deviceType, device_ == kHostDevice ? 0 : 1);
  add(keys_.device, static_cast<uint64_t>(device_));
  add(entry.action == Action::kFail ? keys_.deviceFree : keys_.address, entry.address,
      ArgKind::kUint);
  add(keys_.bytes, change);
  add(keys_.inUse, bytesInUse_);
  add(keys_.reserved, reserved_.totalBytes());
  add(keys_.stream, entry.stream, ArgKind::kUint);
  if (entry.stack != kEmptyString) add(keys_.stack, entry.stack, ArgKind::kText);
  if (entry.category != kEmptyString) add(keys_.category, entry.category, ArgKind::kText);
  if (entry.isExpandable) add(keys_.expandable, 1);
  if (predatesRecording) add(keys_.before, 1);
  const StringId name = entry.action == Action::kFail ? failureName_ : blockName_;
  track_->add(lastTime_, 0, {isSegment ? segmentName_ : name, category_, 'i'}, args_, encoder_);
}

}  // namespace tracelane
