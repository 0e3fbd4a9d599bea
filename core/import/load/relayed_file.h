#pragma once

// One JSON file between two engines: another parses it, while the load lays out its events.

#include <memory>
#include <string_view>

#include "core/import/json/event_relay.h"
#include "core/import/load/host_pass.h"

namespace tracelane {

// The other engine's side. It throws for whatever the load would have to explain.
class FileRelay {
 public:
  FileRelay();

  // For the file.
  ByteSink& sink() { return unpacker_; }
  // What there is to send since the last time.
  std::string_view take();

 private:
  Trace trace_;
  HostDraft draft_{trace_, {}};
  EventRelay relay_{draft_};
  Notes containerNotes_;
  Unpacker unpacker_;
};

// Stands in for a HostPass of one job.
std::unique_ptr<ByteSink> relayedFileReader(Trace& trace, HostJob& job, size_t& trackCount);

}  // namespace tracelane
