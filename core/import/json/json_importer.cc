// Follows the structure around the events: a bare array, an object with "traceEvents", or one event
// per line.

#include <utility>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/json/event_cuts.h"
#include "core/import/json/event_router.h"
#include "core/import/json/fast_parser.h"
#include "core/import/json/tolerant_parser.h"

namespace tracelane {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
// Other JSON is refused after this many entries, rather than at the end of a huge file.
constexpr uint64_t kMostEntriesBeforePhase = 10'000;
constexpr size_t kMostStringsBeforeSkimming = 20'000;
// A "ts" between these, 2001 and 2096, is Unix time.
constexpr int64_t kFirstUnixMicros = 1'000'000'000'000'000;
constexpr int64_t kLastUnixMicros = 4 * kFirstUnixMicros;

class JsonImporter final : public BufferedSink, SplitImporter {
 public:
  explicit JsonImporter(HostDraft& draft)
      : draft_(&draft), parser_(draft.strings()), router_(draft) {
    draft.splitImporter = this;
  }

 private:
  enum class Place : uint8_t { kOutside, kMembers, kEvents };

  size_t consume(std::string_view bytes, bool atEnd) override {
    atEnd_ = atEnd;
    if (partEndByte_) return takePlainRun(bytes);
    size_t at = offset() == 0 && bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
    while (true) {
      at = takeRun(bytes, at);
      if (at == bytes.size()) return at;
      position_ = offset() + at;
      Lookahead input(bytes.substr(at));
      const std::optional<size_t> used = step(input);
      if (!used) return at;
      at += *used;
    }
  }

  // The hot loop: separators, and events that the fast parser takes. Stops at anything else.
  size_t takeRun(std::string_view bytes, size_t from) {
    const char* at = bytes.data() + from;
    const char* const end = bytes.data() + bytes.size();
    for (JsonEvent event;;) {
      for (; isSpace(*at) || *at == ','; ++at) commas_ += *at == ',' ? 1 : 0;
      const auto used = static_cast<size_t>(at - bytes.data());
      if (*at != '{' || place_ != Place::kEvents) return used;
      const char* after = skims() ? parser_.skim(at, end, event) : nullptr;
      if (after == nullptr || !router_.leavesOut(event)) after = parser_.parse(at, end, event);
      // A "}" that ends the event too soon, as in an unescaped name, shows in what follows it.
      if (after == nullptr || (*after != ',' && !isSpace(*after) && *after != ']')) return used;
      position_ = offset() + used;
      addEvent(event);
      at = after;
    }
  }

  // The same for a part, which ends at whatever else it meets.
  size_t takePlainRun(std::string_view bytes) {
    constexpr size_t kLongestEventBytes = 1 << 20;
    const char* const end = bytes.data() + bytes.size();
    const char* taken = bytes.data();
    for (JsonEvent event;;) {
      const char* at = taken;
      int commas = 0;
      for (; isSpace(*at) || *at == ','; ++at) commas += *at == ',' ? 1 : 0;
      const char* after = *at == '{' && commas <= 1 ? parser_.parse(at, end, event) : nullptr;
      if (after == nullptr || (*after != ',' && !isSpace(*after) && *after != ']') ||
          (event.head.phase != 'M' && !router_.isPlain(event)))
        break;
      // It makes its thread here, in its turn. The file's importer applies it.
      if (event.head.phase == 'M')
        partMetadata_.append(partMetadata_.empty() ? "" : ",").append(at, after);
      router_.add(event, offset() + static_cast<size_t>(at - bytes.data()));
      taken = after;
    }
    const auto used = static_cast<size_t>(taken - bytes.data());
    partEndByte_ = offset() + used;
    if (bytes.size() - used > kLongestEventBytes) stop();
    return used;
  }

  [[gnu::cold]] std::vector<PartPlan> planParts(RandomFile& file,
                                                std::span<const uint64_t> nearBytes) override {
    drain();
    if (!router_.hasBase() || !router_.sawPhase()) return {};
    std::vector<PartPlan> parts = cutBetweenEvents(file, nearBytes);
    for (PartPlan& part : parts) part.context = router_.baseMicros();
    return parts;
  }

  bool isAt(uint64_t startByte) override {
    return drain() && offset() == startByte && place_ == Place::kEvents && afterItem_ &&
           commas_ <= 1;
  }

  void beginPart(const PartPlan& plan) override {
    skipTo(plan.startByte);
    partEndByte_ = plan.startByte;
    router_.setBase(plan.context);
  }

  [[gnu::cold]] FilePart endPart() override {
    drain();
    if (draft_->host.eventCount == 0) throw invalidArgument("The part is not plain.");
    FilePart part = router_.takeAsPart();
    part.endByte = *partEndByte_;
    part.text = std::move(partMetadata_);
    return part;
  }

  [[gnu::cold]] void takePart(FilePart part) override {
    entryCount_ += part.content.host.eventCount;
    commas_ = 0;
    router_.appendPart(part, offset());
    const JsonValue metadata = JsonValue::parse("[" + part.text + "]").value_or(JsonValue());
    for (const JsonValue& entry : metadata.items)
      router_.add(toJsonEvent(entry, draft_->strings(), args_), offset());
    skipTo(part.endByte);
  }

  // The text of events outside a partial load must not fill the memory. Some is worth keeping,
  // since known text is quicker to read.
  [[nodiscard]] bool skims() const {
    return router_.isPartial() && draft_->strings().size() > kMostStringsBeforeSkimming;
  }

  void addEvent(const JsonEvent& event) {
    beginItem();
    router_.add(event, position_);
    countEntry();
  }

  // Takes one token, member or event. Gives nothing, and changes nothing, if it needs more input.
  std::optional<size_t> step(Lookahead& input) {
    const char c = input[0];
    if (c == '{' && place_ != Place::kEvents) {
      const bool isEvent = input.startsEvent(0);
      if (mustWait(input)) return {};
      if (isEvent) return enter(Place::kEvents, 0);
      if (place_ == Place::kOutside) {
        inObject_ = true;
        return enter(Place::kMembers, 1);
      }
    }
    if (c == '[' && place_ == Place::kOutside) {
      sawEventArray_ = true;
      return enter(Place::kEvents, 1);
    }
    if (c == ']' && place_ == Place::kEvents)
      return leave(inObject_ ? Place::kMembers : Place::kOutside);
    if (c == '}' && place_ == Place::kMembers) {
      inObject_ = false;
      return leave(Place::kOutside);
    }
    if (c == '{' && place_ == Place::kEvents) return readEvent(input);
    if (const Lookahead::Key key = input.key(0); key && place_ != Place::kOutside) {
      if (place_ == Place::kMembers) return readMember(input, key);
      if (key.quoteCount == 2) return readEvent(input);
    }
    return skipJunk(input);
  }

  std::optional<size_t> readEvent(Lookahead& input) {
    TolerantParser parser(input, position_);
    const JsonValue object = parser.event();
    if (mustWait(input)) return {};
    if (noteRepairs(parser, object["name"].text))
      addEvent(toJsonEvent(object, draft_->strings(), args_));
    return std::max<size_t>(parser.usedBytes(), 1);
  }

  std::optional<size_t> readMember(Lookahead& input, const Lookahead::Key& key) {
    if (const size_t value = input.skipSpace(key.valueAt);
        key.name == "traceEvents" && input[value] == '[') {
      if (mustWait(input)) return {};
      if (key.quoteCount != 2) draft_->notes.add(note::kSyntaxRepaired, position_);
      beginItem();
      sawEventArray_ = true;
      return enter(Place::kEvents, value + 1);
    }
    TolerantParser parser(input, position_);
    const JsonValue member = parser.member(key);
    if (mustWait(input)) return {};
    beginItem();
    if (noteRepairs(parser, member.key)) {
      RawArg property = toRawArg(member, draft_->strings());
      property.tag.key = draft_->strings().intern(member.key);
      draft_->host.properties.push_back(property);
    }
    if (member.key == "baseTimeNanoseconds") baseTimeNs_ = parseJsonTime(member.text);
    return parser.usedBytes();
  }

  std::optional<size_t> skipJunk(Lookahead& input) {
    const std::string_view stops = place_ == Place::kEvents ? "{]," : "{},";
    size_t end = 1;
    while (!input.isEnd(end) && stops.find(input[end]) == std::string_view::npos &&
           !input.isAnchor(end)) {
      ++end;
    }
    if (mustWait(input)) return {};
    const std::string_view junk = trimmed(input.text().substr(0, end));
    beginItem();
    if (input.isEnd(end) && place_ != Place::kOutside) {
      cut_ = true;
    } else if (junk != kByteOrderMark) {
      draft_->notes.add(note::kNotAnEvent, position_, junk.substr(0, 40));
    }
    countEntry();
    return end;
  }

  // False where the file ended inside what was parsed.
  bool noteRepairs(const TolerantParser& parser, std::string_view name) {
    cut_ = parser.isCut();
    if (cut_) return false;
    name = name.substr(0, 120);
    if (parser.stringRepair())
      draft_->notes.add(note::kStringRepaired, parser.stringRepair(), name);
    if (parser.syntaxRepair())
      draft_->notes.add(note::kSyntaxRepaired, parser.syntaxRepair(), name);
    return true;
  }

  [[nodiscard]] bool mustWait(const Lookahead& input) const { return input.starved() && !atEnd_; }

  void countEntry() {
    if (++entryCount_ == kMostEntriesBeforePhase && !router_.sawPhase()) throw notATrace();
  }

  void beginItem() {
    if (commas_ > (afterItem_ ? 1U : 0U)) draft_->notes.add(note::kSyntaxRepaired, position_);
    commas_ = 0;
    afterItem_ = true;
  }

  size_t enter(Place place, size_t usedBytes) {
    place_ = place;
    commas_ = 0;
    afterItem_ = false;
    return usedBytes;
  }

  size_t leave(Place place) {
    afterItem_ = false;
    beginItem();
    place_ = place;
    return 1;
  }

  [[gnu::cold]] void close(std::string_view /*rest*/) override {
    const bool leftOpen = place_ != Place::kOutside;
    // An object that is cut before "traceEvents" may well have been a trace.
    const bool isOtherJson =
        sawEventArray_ ? !draft_->notes.all().empty() && entryCount_ > 0 : !leftOpen;
    if (!router_.sawPhase() && isOtherJson) throw notATrace();
    if (cut_ || (leftOpen && draft_->host.eventCount == 0)) {
      reportCut(*draft_, offset());
    } else if (leftOpen && inObject_) {
      draft_->notes.add(place_ == Place::kEvents ? note::kLeftOpen : note::kCutOff, offset());
    }
    router_.finish();
    setWallClock();
  }

  void setWallClock() {
    draft_->fileZeroSeconds = static_cast<double>(router_.baseMicros()) / 1e6;
    // parseJsonTime serves for any large decimal. Here its "micros" are nanoseconds.
    const int64_t baseNs = baseTimeNs_.isValid() ? baseTimeNs_.micros : 0;
    const int64_t micros = baseNs / 1000 + router_.baseMicros();
    if (micros < kFirstUnixMicros || micros > kLastUnixMicros) return;
    draft_->wallClockZeroNs = micros * 1000 + baseNs % 1000;
  }

  [[nodiscard]] Error notATrace() const {
    std::string keys;
    for (const RawArg& property : draft_->host.properties) {
      if (keys.size() > 80) break;
      keys += (keys.empty() ? "" : ", ") + excerpt(draft_->strings()[property.tag.key], 40);
    }
    return {"not-a-trace",
            "This is JSON, but not a trace: it has no events with a \"ph\"" +
                (keys.empty() ? "" : " (its keys are " + keys + ")") +
                ". Open the file that torch.profiler's export_chrome_trace wrote, or the "
                ".xplane.pb of a JAX or TensorFlow run.",
            0};
  }

  HostDraft* draft_;
  FastParser parser_;
  EventRouter router_;
  std::vector<RawArg> args_;
  Place place_ = Place::kOutside;
  uint64_t position_ = 0;
  uint64_t entryCount_ = 0;
  uint64_t commas_ = 0;
  JsonTime baseTimeNs_;
  // Only in a part: where the last event that it took ends.
  std::optional<uint64_t> partEndByte_;
  std::string partMetadata_;
  bool afterItem_ = false;
  bool inObject_ = false;
  bool sawEventArray_ = false;
  bool atEnd_ = false;
  bool cut_ = false;
};

}  // namespace

FormatReader jsonReader() {
  return {[](Content content, std::string_view) { return content == Content::kJson; },
          makeImporter<JsonImporter>};
}

}  // namespace tracelane
