#pragma once

#include <string_view>

#include "core/import/host_draft.h"
#include "core/import/xspace/plane_names.h"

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
  const uint8_t* readStat(const uint8_t* at, const uint8_t* eventEnd, RawArg& arg, uint64_t offset);

  HostDraft* draft_;
  PlaneNames* names_;
  TypeEncoder encoder_;
  TrackBuilder untimed_;
  proto::XEvent message_;
};

}  // namespace tracelane
