#pragma once

#include <string_view>

#include "core/import/host_draft.h"
#include "core/import/xspace/plane_names.h"
#include "core/import/xspace/stat_layouts.h"

namespace tracelane {

// Turns the XEvents of one plane into events of the store.
class XEventReader {
 public:
  XEventReader(HostDraft& draft, PlaneNames& names);

  // The hot loop. Takes the events at the front of a line's bytes that are whole and written as the
  // stock serializer writes them, and returns their size. `bytes` must have a BufferedSink's
  // padding.
  size_t takeRun(std::string_view bytes, uint64_t offset, TrackBuilder& track, Clock& clock);
  // Takes any one event, through the generated code. False where it is malformed.
  bool takeOne(std::string_view event, uint64_t offset, TrackBuilder& track, Clock& clock);

  TrackBuilder takeUntimed() { return std::move(untimed_); }

 private:
  struct WireEvent {
    uint64_t metadataId;
    Picos start;
    Picos duration;
    std::span<const uint8_t> stats;
  };

  bool takeSlowly(const WireEvent& event, const StatLayout* layout, TrackBuilder& track,
                  Clock& clock);
  bool takeByLayout(const WireEvent& event, const StatLayout& layout, TrackBuilder& track,
                    Clock& clock);
  const uint8_t* readStat(const uint8_t* at, const uint8_t* eventEnd, RawArg& arg,
                          const uint8_t*& value);
  StringId readText(const uint8_t* at, size_t sizeBytes);

  HostDraft* draft_;
  PlaneNames* names_;
  TypeEncoder encoder_;
  StatLayouts layouts_;
  // Turns an address in the current run into an offset in the file, for notes.
  uint64_t offsetOfAddressZero_ = 0;
  TrackBuilder untimed_;
  proto::XEvent message_;
};

}  // namespace tracelane
