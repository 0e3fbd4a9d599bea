#include "core/import/json/event_router.h"

#include <cstdlib>
#include <utility>

#include "core/base/note_types.h"
#include "core/base/numbers.h"

namespace tracelane {
namespace {

constexpr size_t kBaseVoteCount = 33;
constexpr int64_t kMaxSpanMicros = kMaxSpan / kPicosPerMicro - 1;
// Time zero is a stray where the rest lies more than a day from it.
constexpr int64_t kStrayGapMicros = int64_t{86'400} * 1'000'000;

bool isUsableDuration(const JsonTime& dur) {
  return dur.isValid() && dur.micros >= 0 && dur.picos >= 0 && dur.micros < kMaxSpanMicros;
}

Picos durationOf(const JsonEvent& event) {
  return event.dur.micros * kPicosPerMicro + event.dur.picos;
}

// The begins and ends that wait to be paired.
bool isThreadMark(uint32_t phase) { return phase == 'B' || phase == 'E'; }
bool isAsyncMark(uint32_t phase) {
  return phase == 'b' || phase == 'e' || phase == 'S' || phase == 'F';
}

}  // namespace

EventRouter::EventRouter(HostDraft& draft)
    : draft_(&draft),
      clock_(&draft.addClock()),
      encoder_(draft.types()),
      tracks_(draft),
      pairer_(draft, encoder_) {}

void EventRouter::add(const JsonEvent& event, uint64_t offset) {
  if (event.head.phase == 'M' || event.head.phase == kNoPhase || !event.ts.isValid()) [[unlikely]] {
    return addUnusual(event, offset);
  }
  sawPhase_ = true;
  ++draft_->host.eventCount;
  if (!baseMicros_) [[unlikely]]
    return hold(event, offset);
  place(event, offset);
}

void EventRouter::addUnusual(JsonEvent event, uint64_t offset) {
  const std::string_view name = draft_->strings()[event.head.name];
  if (event.head.phase == kNoPhase) {
    if (event.ts.isValid()) {
      draft_->notes.add(note::kPhaseMissing, offset, name);
      event.head.phase = event.dur.isValid() ? 'X' : 'i';
      const bool sawPhase = sawPhase_;
      add(event, offset);
      sawPhase_ = sawPhase;
    } else if (!name.empty() || !event.args.empty()) {
      draft_->notes.add(note::kNotAnEvent, offset, name);
    }
    return;
  }
  sawPhase_ = true;
  if (event.head.phase == 'M') return tracks_.applyMetadata(event, offset);
  const auto entries = JsonValue::parse(outer(event, "entries").text());
  if (event.head.phase == 'C' && entries && !entries->items.empty()) {
    return addCounterEntries(event, *entries, offset);
  }
  ++draft_->host.eventCount;
  placeUntimed(event, note::kTimeMissing, offset);
}

// XProf packs a whole series into one event, as pairs of time and value.
void EventRouter::addCounterEntries(const JsonEvent& event, const JsonValue& entries,
                                    uint64_t offset) {
  const StringId seriesName = outer(event, "event_stats").textId();
  const uint64_t countBefore = draft_->host.eventCount;
  for (const JsonValue& pair : entries.items) {
    if (pair.items.size() != 2) {
      draft_->notes.add(note::kNotAnEvent, offset);
      continue;
    }
    RawArg value = toRawArg(pair.items[1], draft_->strings());
    value.tag.key = seriesName;
    JsonEvent sample = event;
    sample.ts = parseJsonTime(pair.items[0].text);
    sample.args = {&value, 1};
    add(sample, offset);
  }
  draft_->host.eventCount = countBefore + 1;
}

void EventRouter::hold(const JsonEvent& event, uint64_t offset) {
  held_.push_back({event, {event.args.begin(), event.args.end()}, offset});
  if (!event.ts.isZero()) baseVotes_.push_back(event.ts.micros);
  if (baseVotes_.size() == kBaseVoteCount) chooseBase();
}

void EventRouter::chooseBase() {
  std::sort(baseVotes_.begin(), baseVotes_.end());
  baseMicros_ = baseVotes_.empty() ? 0 : baseVotes_[baseVotes_.size() / 2];
  for (Held& held : std::exchange(held_, {})) {
    held.event.args = held.args;
    place(held.event, held.offset);
  }
}

[[gnu::always_inline]] inline std::optional<Picos> EventRouter::timeOf(
    const JsonEvent& event) const {
  const int64_t micros = event.ts.micros - *baseMicros_;
  const bool isStray = std::abs(micros) >= kMaxSpanMicros ||
                       (event.ts.isZero() && std::abs(micros) > kStrayGapMicros);
  return isStray ? std::nullopt : std::optional(micros * kPicosPerMicro + event.ts.picos);
}

bool EventRouter::isPlain(const JsonEvent& event) const {
  const uint32_t phase = event.head.phase;
  const bool standsAlone = phase == 'X' ? isUsableDuration(event.dur)
                                        : phase != 'M' && phase != kNoPhase &&
                                              !isThreadMark(phase) && !isAsyncMark(phase);
  return standsAlone && baseMicros_ && event.ts.isValid() && timeOf(event);
}

bool EventRouter::leavesOut(const JsonEvent& event) const {
  if (!isPlain(event)) return false;
  const Picos time = *timeOf(event);
  return !clock_->keep.meets(time, time + (event.head.phase == 'X' ? durationOf(event) : 0));
}

[[gnu::cold]] FilePart EventRouter::takeAsPart() {
  FilePart part = draft_->takeAsPart();
  part.content.tracks = tracks_.takeAsPart();
  return part;
}

void EventRouter::appendPart(FilePart& part, uint64_t offset) {
  draft_->host.eventCount += part.content.host.eventCount;
  clock_->observe(part.clocks[0].first, part.clocks[0].last);
  tracks_.appendPart(part.content.tracks, offset);
}

void EventRouter::place(const JsonEvent& event, uint64_t offset) {
  const std::optional<Picos> exactTime = timeOf(event);
  if (!exactTime) [[unlikely]] {
    return placeUntimed(event, note::kStrayTime, offset);
  }
  const Picos time = *exactTime;
  if (event.head.phase != 'X') return placeOtherPhase(event, time, offset);
  if (!isUsableDuration(event.dur)) [[unlikely]]
    return placeWithBadDuration(event, time, offset);
  const Picos duration = durationOf(event);
  if (!clock_->admit(time, time + duration)) return;
  tracks_.builder(tracks_.thread(event, offset).slices)
      .add(time, duration, event.head, event.args, event.shapeHash, encoder_);
}

void EventRouter::placeOtherPhase(const JsonEvent& event, Picos time, uint64_t offset) {
  const uint32_t phase = event.head.phase;
  if (!clock_->admit(time, time) && !isThreadMark(phase) && !isAsyncMark(phase)) return;
  JsonTracks::Thread& thread = tracks_.thread(event, offset);
  if (isThreadMark(phase) || isAsyncMark(phase)) ++thread.process->pairedEntryCount;
  if (isThreadMark(phase)) return pairer_.add(event, time, thread, kEmptyString, offset);
  if (isAsyncMark(phase))
    return pairer_.add(event, time, thread, asyncStack(event, thread), offset);

  TrackBuilder* track = nullptr;
  if (phase == 's' || phase == 't' || phase == 'f') {
    track = &tracks_.builder(thread.flows);
  } else if (phase == 'n' || phase == 'T' || phase == 'p') {
    track = &asyncTrack(thread, event.head, offset);
  } else if (phase == 'C') {
    std::string name(draft_->strings()[event.head.name]);
    if (const ArgValue id = outer(event, "id")) name += " " + id.toString();
    track = &tracks_.builder(thread.process->counters, name, offset);
  } else {
    track = &tracks_.builder(thread.slices);
  }
  track->add(time, 0, event.head, event.args, event.shapeHash, encoder_);
}

void EventRouter::placeWithBadDuration(JsonEvent event, Picos time, uint64_t offset) {
  draft_->notes.add(note::kBadDuration, offset, draft_->strings()[event.head.name]);
  std::vector<RawArg> args(event.args.begin(), event.args.end());
  keepOriginal("original_dur", event.dur, args);
  event.head.phase = 'i';
  event.args = args;
  event.shapeHash = TypeEncoder::hashShape(event.head, args);
  placeOtherPhase(event, time, offset);
}

void EventRouter::placeUntimed(const JsonEvent& event, const NoteType& why, uint64_t offset) {
  draft_->notes.add(why, offset, draft_->strings()[event.head.name]);
  std::vector<RawArg> args(event.args.begin(), event.args.end());
  keepOriginal("original_ts", event.ts, args);
  keepOriginal("original_dur", event.dur, args);
  tracks_.builder(tracks_.thread(event, offset).process->untimed)
      .add(0, 0, {event.head.name, event.head.category, 'i'}, args, encoder_);
}

void EventRouter::finish() {
  if (!baseMicros_) chooseBase();
  pairer_.finish(clock_->last, [this](const SpanPairer::Span& span) { addSpan(span); });
  tracks_.finish(*clock_);
}

void EventRouter::addSpan(const SpanPairer::Span& span) {
  --span.thread->process->pairedEntryCount;
  if (!clock_->keep.meets(span.start, span.start + span.duration)) return;
  EventHead head = span.head;
  const bool onThread = isThreadMark(head.phase);
  const bool loneEnd = head.phase == 'E' || head.phase == 'e' || head.phase == 'F';
  if (onThread) {
    head.phase = loneEnd ? 'i' : 'X';
  } else {
    head.phase = loneEnd ? 'n' : 'b';
  }
  TrackBuilder& track =
      onThread ? tracks_.builder(span.thread->slices) : asyncTrack(*span.thread, head, 0);
  track.add(span.start, span.duration, head, span.args, encoder_);
}

TrackBuilder& EventRouter::asyncTrack(JsonTracks::Thread& thread, const EventHead& head,
                                      uint64_t offset) {
  const std::string category(draft_->strings()[head.category]);
  return tracks_.builder(thread.process->asyncs, category.empty() ? "Async" : category, offset);
}

ArgValue EventRouter::outer(const JsonEvent& event, std::string_view key) const {
  for (const RawArg& arg : event.args) {
    if (arg.tag.place == ArgPlace::kOuter && draft_->strings()[arg.tag.key] == key) {
      return {arg, draft_->strings()};
    }
  }
  return {};
}

StringId EventRouter::asyncStack(const JsonEvent& event, const JsonTracks::Thread& thread) {
  std::string key = std::to_string(event.head.category) + '\n' + outer(event, "scope").toString() +
                    '\n' + outer(event, "id").toString();
  if (const auto id2 = JsonValue::parse(outer(event, "id2").text())) {
    const JsonValue& local = (*id2)["local"];
    key += local.isNull() ? (*id2)["global"].text : local.text + '\n' + thread.process->key;
  }
  // The older form does not nest, and takes the name as part of the id.
  if (event.head.phase == 'S' || event.head.phase == 'F')
    key += '\n' + std::to_string(event.head.name);
  return draft_->strings().intern(key);
}

void EventRouter::keepOriginal(std::string_view key, const JsonTime& time,
                               std::vector<RawArg>& args) {
  if (!time.isValid()) return;
  std::string text = time.micros == 0 && time.picos < 0 ? "-" : "";
  appendInteger(text, time.micros);
  std::string fraction;
  appendScaled(fraction, std::abs(time.picos), 6);
  args.push_back(numberArg(text + fraction.substr(1), draft_->strings()));
  args.back().tag.key = draft_->strings().intern(key);
}

}  // namespace tracelane
