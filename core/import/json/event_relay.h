#pragma once

// Reading JSON is two jobs of about equal cost: parsing the text, and laying out the events. One
// engine may do the first, and relay the events to another of the same build.

#include <memory>
#include <string>

#include "core/base/plain_vector.h"
#include "core/import/host_draft.h"
#include "core/import/json/json_event.h"
#include "core/input/byte_sink.h"

namespace tracelane {

class EventRelay {
 public:
  // `draft` is the parser's.
  explicit EventRelay(HostDraft& draft) : draft_(&draft) {}

  void add(const JsonEvent& event, uint64_t offset);
  // After the last event.
  void end(JsonTime baseTimeNs);
  // What is there to send. It lasts until the next event.
  std::string_view take();

  [[nodiscard]] bool sawPhase() const { return sawPhase_; }

 private:
  void addStrings();
  void addNewNotes();
  void addItem(uint8_t kind, std::string_view bytes);

  HostDraft* draft_;
  PlainVector<char> items_;
  StringId stringCount_ = 0;
  size_t noteCount_ = 0;
  bool sawPhase_ = false;
};

// The two halves of the JSON importer. The first is in json_importer.cc.
std::unique_ptr<ByteSink> jsonParser(HostDraft& draft, EventRelay& relay);
std::unique_ptr<ByteSink> relayedJsonImporter(HostDraft& draft);

}  // namespace tracelane
