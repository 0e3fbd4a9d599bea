#pragma once

#include <optional>
#include <vector>

#include "core/import/file_part.h"
#include "core/import/json/json_tracks.h"
#include "core/import/json/span_pairer.h"

namespace tracelane {

// Gives each parsed entry its exact time and sends it to the track that its phase calls for.
class EventRouter {
 public:
  explicit EventRouter(HostDraft& draft);

  void add(const JsonEvent& event, uint64_t offset);
  void finish();

  [[nodiscard]] bool isPartial() const {
    return clock_->keep.start > -kForever || clock_->keep.end < kForever;
  }
  // Whether `add` would only count this event, for lying outside the range that is loaded.
  [[nodiscard]] bool leavesOut(const JsonEvent& event) const;
  // Whether any entry had a "ph", which tells a trace from other JSON.
  [[nodiscard]] bool sawPhase() const { return sawPhase_; }
  // The "ts" that the clock counts from.
  [[nodiscard]] int64_t baseMicros() const { return baseMicros_.value_or(0); }
  [[nodiscard]] bool hasBase() const { return baseMicros_.has_value(); }

  // For a part of the file: see core/import/file_part.h.
  void setBase(int64_t micros) { baseMicros_ = micros; }
  // Whether it goes straight to a track, with no note and no partner to wait for.
  [[nodiscard]] bool isPlain(const JsonEvent& event) const;
  FilePart takeAsPart();
  void appendPart(FilePart& part, uint64_t offset);

 private:
  struct Held {
    JsonEvent event;
    std::vector<RawArg> args;
    uint64_t offset;
  };

  void addUnusual(JsonEvent event, uint64_t offset);
  void addCounterEntries(const JsonEvent& event, const JsonValue& entries, uint64_t offset);
  void hold(const JsonEvent& event, uint64_t offset);
  void chooseBase();
  // Nothing for a stray.
  [[nodiscard]] std::optional<Picos> timeOf(const JsonEvent& event) const;
  void place(const JsonEvent& event, uint64_t offset);
  void placeOtherPhase(const JsonEvent& event, Picos time, uint64_t offset);
  void placeWithBadDuration(JsonEvent event, Picos time, uint64_t offset);
  void placeUntimed(const JsonEvent& event, const NoteType& why, uint64_t offset);
  void addSpan(const SpanPairer::Span& span);

  TrackBuilder& asyncTrack(JsonTracks::Thread& thread, const EventHead& head, uint64_t offset);
  [[nodiscard]] ArgValue outer(const JsonEvent& event, std::string_view key) const;
  StringId asyncStack(const JsonEvent& event, const JsonTracks::Thread& thread);
  void keepOriginal(std::string_view key, const JsonTime& time, std::vector<RawArg>& args);

  HostDraft* draft_;
  Clock* clock_;
  TypeEncoder encoder_;
  JsonTracks tracks_;
  SpanPairer pairer_;
  std::optional<int64_t> baseMicros_;
  // The first events wait, since any one of them could be a stray and must not set the base.
  std::vector<Held> held_;
  std::vector<int64_t> baseVotes_;
  bool sawPhase_ = false;
};

}  // namespace tracelane
