#pragma once

#include <functional>
#include <vector>

#include "core/import/json/json_tracks.h"

namespace tracelane {

// Joins begins and ends into spans. They pair in time order, not file order, so all must wait for
// the end of the file.
class SpanPairer {
 public:
  struct Span {
    JsonTracks::Thread* thread;
    Picos start;
    Picos duration;
    // The begin's, or that of an end that has none.
    EventHead head;
    std::span<const RawArg> args;
  };

  SpanPairer(HostDraft& draft, TypeEncoder& encoder) : draft_(&draft), encoder_(&encoder) {}

  // Marks with one `stack` nest. It is ignored for 'B' and 'E', which nest on their thread.
  void add(const JsonEvent& event, Picos time, JsonTracks::Thread& thread, StringId stack,
           uint64_t offset);
  // Gives the spans in the order of their starts.
  void finish(Picos traceEnd, const std::function<void(const Span&)>& emit);

 private:
  struct Origin {
    JsonTracks::Thread* thread;
    StringId stack;
    uint64_t offset;
  };

  [[nodiscard]] const EventType& typeOf(uint32_t mark) const {
    return draft_->types()[marks_.events()[mark].type];
  }
  // For each mark, the index of its partner.
  [[nodiscard]] std::vector<uint32_t> match(const std::vector<uint32_t>& order) const;
  // The position in `open` of the begin that an async end closes.
  [[nodiscard]] size_t findBegin(const std::vector<uint32_t>& open, uint32_t end) const;
  void mergeArgs(uint32_t mark, std::vector<RawArg>& args) const;

  HostDraft* draft_;
  TypeEncoder* encoder_;
  EventBuffer marks_;
  std::vector<Origin> origins_;
};

}  // namespace tracelane
