// A TrackEvent: a begin, an end, an instant, a counter's sample, or an event of Chrome's JSON.

#include <bit>

#include "core/base/names.h"
#include "core/base/note_types.h"
#include "core/base/numbers.h"
#include "core/import/importers.h"
#include "core/import/perfetto/annotations.h"
#include "core/import/perfetto/perfetto_trace.h"

namespace tracelane {
namespace {

using Mark = MarkedTrack::Mark;

enum EventField : uint16_t {
  kDeltaMicros = 1,
  kCategoryId = 3,
  kAnnotation = 4,
  kLegacy = 6,
  kType = 9,
  kNameId = 10,
  kTrack = 11,
  kExtraValue = 12,
  kAbsoluteMicros = 16,
  kCategory = 22,
  kName = 23,
  kCounterValue = 30,
  kExtraTrack = 31,
  kSourceLocationId = 34,
  kOldFlow = 36,
  kOldLastFlow = 42,
  kDoubleValue = 44,
  kExtraDoubleTrack = 45,
  kExtraDouble = 46,
  kFlow = 47,
  kLastFlow = 48,
  kGpuCorrelation = 3000,
};

// By TrackEvent's type, as Chrome's JSON has them.
constexpr std::string_view kPhaseOfType = "?BEiC";

struct LegacyFields {
  uint64_t durationMicros = 0;
  std::optional<uint64_t> id;
  bool isIdLocal = false;
  std::string_view idScope;
  std::optional<uint64_t> pid;
  std::optional<uint64_t> tid;
};

class EventReader {
 public:
  EventReader(PerfettoTrace& trace, const EventPacket& packet)
      : trace_(&trace), packet_(&packet), time_(packet.time), uuid_(packet.sequence.track) {}

  void read() {
    trace_->args.clear();
    for (WireReader fields(packet_->message); fields.next();) readField(*fields);
    if (!time_)
      return trace_->draft.notes.add(note::kNotAnEvent, packet_->offset,
                                     "a track event without a time");
    MarkedTrack& track = chooseTrack();
    if (phase_ == 'C' && track.isCounter) {
      ++trace_->draft.host.eventCount;
      addSample(track, value_);
    } else if (phase_ == 'M') {
      readMetadata(track);
    } else {
      addSlice(track);
    }
    addExtraSamples();
  }

 private:
  StringId intern(std::string_view text) {
    return internText(trace_->draft, text, packet_->offset);
  }
  [[nodiscard]] std::string_view textOf(StringId id) const { return trace_->draft.strings()[id]; }

  void addCategory(StringId category) {
    constexpr size_t kLongestListBytes = 1000;
    if (head_.category == kEmptyString) {
      head_.category = category;
    } else if (textOf(head_.category).size() + textOf(category).size() < kLongestListBytes) {
      head_.category =
          intern(std::string(textOf(head_.category)) + ',' + std::string(textOf(category)));
    }
  }

  void setMicros(uint64_t micros) {
    time_ = trace_->clocks.timeOf(micros * 1000, TraceClocks::kMonotonic, packet_->sequence.clocks);
  }

  void readField(const WireField& field) {
    Sequence& sequence = packet_->sequence;
    switch (field.number) {
      case kType:
        if (field.value > 0)
          phase_ = field.value < kPhaseOfType.size()
                       ? kPhaseOfType[static_cast<size_t>(field.value)]
                       : '?';
        break;
      case kTrack:
        uuid_ = field.value;
        break;
      case kNameId:
        head_.name = sequence.text(Interned::kEventName, field.value);
        break;
      case kName:
        head_.name = intern(field.bytes);
        break;
      case kCategoryId:
        if (field.type == WireType::kVarint)
          return addCategory(sequence.text(Interned::kCategory, field.value));
        for (const uint64_t id : numbersOf(field))
          addCategory(sequence.text(Interned::kCategory, id));
        break;
      case kCategory:
        return addCategory(intern(field.bytes));
      case kAnnotation:
        return trace_->args.items.push_back(
            readAnnotation(field.bytes, sequence, trace_->draft, packet_->offset));
      case kSourceLocationId:
        trace_->args.text(intern("source location"),
                          sequence.text(Interned::kSourceLocation, field.value));
        break;
      case kCounterValue:
        value_ = static_cast<double>(static_cast<int64_t>(field.value));
        break;
      case kDoubleValue:
        value_ = std::bit_cast<double>(field.value);
        break;
      case kDeltaMicros:
        return setMicros(sequence.legacyMicros += field.value);
      case kAbsoluteMicros:
        return setMicros(field.value);
      case kLegacy:
        return readLegacy(field.bytes);
      default:
        return readList(field);
    }
  }

  static std::vector<uint64_t> numbersOf(const WireField& field) {
    std::vector<uint64_t> numbers;
    appendNumbers(field, WireType::kVarint, numbers);
    return numbers;
  }

  void readList(const WireField& field) {
    const uint32_t number = field.number;
    if (number == kFlow || number == kOldFlow)
      appendNumbers(field, number == kFlow ? WireType::kFixed64 : WireType::kVarint, flows_);
    if (number == kLastFlow || number == kOldLastFlow)
      appendNumbers(field, number == kLastFlow ? WireType::kFixed64 : WireType::kVarint,
                    lastFlows_);
    if (number == kExtraValue) appendNumbers(field, WireType::kVarint, extraValues_[0]);
    if (number == kExtraDouble) appendNumbers(field, WireType::kFixed64, extraValues_[1]);
    if (number == kExtraTrack) appendNumbers(field, WireType::kVarint, extraTracks_[0]);
    if (number == kExtraDoubleTrack) appendNumbers(field, WireType::kVarint, extraTracks_[1]);
    if (number != kGpuCorrelation) return;
    for (WireReader ids(field.bytes); ids.next();) {
      if (ids->number == 1) appendNumbers(*ids, WireType::kVarint, launched_);
    }
  }

  void readLegacy(std::string_view message) {
    LegacyFields& legacy = legacy_.emplace();
    for (WireReader fields(message); fields.next();) {
      const uint32_t number = fields->number;
      if (number == 1) head_.name = packet_->sequence.text(Interned::kEventName, fields->value);
      if (number == 2 && phase_ == '?') phase_ = static_cast<char>(fields->value);
      if (number == 3) legacy.durationMicros = fields->value;
      if (number == 6 || number == 10 || number == 11) legacy.id = fields->value;
      if (number == 10) legacy.isIdLocal = true;
      if (number == 7) legacy.idScope = fields->bytes;
      if (number == 8) flows_.push_back(fields->value);
      if (number == 18) legacy.pid = packet_->machine << 32 | static_cast<uint32_t>(fields->value);
      if (number == 19) legacy.tid = fields->value;
    }
  }

  [[nodiscard]] bool isPhase(std::string_view letters) const {
    return letters.find(phase_) != std::string_view::npos;
  }

  MarkedTrack& chooseTrack() {
    MarkedTracks& tracks = trace_->tracks;
    MarkedTrack* track = &tracks.ofUuid(uuid_.value_or(0));
    if (!legacy_) return *track;
    const uint64_t pid = legacy_->pid.value_or(track->pid.value_or(0));
    if (legacy_->pid || legacy_->tid)
      track = &tracks.ofThread(pid, legacy_->tid.value_or(track->tid.value_or(0)));
    if (!isPhase("benSTpFC") || track->isCounter) return *track;

    // An asynchronous event pairs by its id, and a counter goes by its name.
    uint64_t key =
        mixHash(mixHash(head_.category + 1, hashBytes(legacy_->idScope)), legacy_->id.value_or(0));
    if (legacy_->isIdLocal || !isPhase("ben")) key = mixHash(key, pid);
    if (!isPhase("ben")) key = mixHash(key + 1, head_.name);
    MarkedTrack& own = tracks.ofUuid(key);
    if (own.name.empty()) {
      own.name = textOf(head_.name);
      own.parent = tracks.ofProcess(pid).uuid;
      own.isAsync = phase_ != 'C';
    }
    return own;
  }

  void readMetadata(MarkedTrack& track) {
    if (trace_->args.items.empty()) return;
    const std::string name = ArgValue(trace_->args.items[0], trace_->draft.strings()).toString();
    if (textOf(head_.name) == "thread_name") track.name = name;
    if (textOf(head_.name) == "process_name" && track.pid)
      trace_->tracks.processNames[*track.pid] = name;
  }

  // rocprofv3 has its own words for a launch and its work.
  void translateRocprof(MarkedTrack& track) {
    const std::string_view category = textOf(head_.category);
    if (!isAnyOf(category, {"hip_api", "kernel_dispatch", "memory_copy"})) return;
    const GpuWords& words = trace_->words;
    for (RawArg& arg : trace_->args.items) {
      if (textOf(arg.tag.key) == "corr_id") arg.tag.key = words.correlation;
      if (!isAnyOf(textOf(arg.tag.key), {"agent", "dst_agent"}) || category == "hip_api" ||
          track.device)
        continue;
      const std::string agent = ArgValue(arg, words.strings).toString();
      track.device = parseUnsigned(lastPart(agent, " ")).value_or(0);
    }
    if (category == "kernel_dispatch") head_.category = words.kernel;
    if (category == "memory_copy") head_.category = words.copy;
  }

  void linkLaunched() {
    const StringId key = trace_->words.correlation;
    std::vector<RawArg>& args = trace_->args.items;
    auto own = std::find_if(args.begin(), args.end(),
                            [&](const RawArg& arg) { return arg.tag.key == key; });
    // Far from the ids that a runtime gives.
    if (own == args.end())
      own = args.insert(own, {{key, ArgKind::kInt}, (uint64_t{1} << 48) + launched_[0]});
    const auto correlation =
        static_cast<uint64_t>(ArgValue(*own, trace_->draft.strings()).integer().value_or(0));
    for (const uint64_t id : launched_)
      itemFor(id, trace_->launchedIndex, trace_->launchCorrelations) = correlation;
  }

  void addSlice(MarkedTrack& track) {
    if (!isPhase("BEXiIRbenSTpFC")) return trace_->skip("events of other types");
    ++trace_->draft.host.eventCount;
    Mark kind = isPhase("BbS") ? Mark::kBegin : Mark::kWhole;
    if (isPhase("EeF")) kind = Mark::kEnd;
    head_.phase = kind == Mark::kWhole && phase_ != 'X' ? 'i' : 'X';
    if (phase_ == 'C') {
      head_.phase = 'C';
      track.holdsSamples = true;
      if (!legacy_) trace_->args.number(trace_->words.value, value_);
    }
    translateRocprof(track);
    const GpuWords& words = trace_->words;
    const bool isDeviceWork = head_.category == words.kernel || head_.category == words.copy ||
                              head_.category == words.fill;
    if (isDeviceWork && !track.device) track.device = MarkedTrack::kItsOwnProcess;
    if (!launched_.empty()) linkLaunched();
    const auto mark = static_cast<uint32_t>(track.marks.events().size());
    for (const uint64_t id : flows_) track.flows.push_back({mark, false, id});
    for (const uint64_t id : lastFlows_) track.flows.push_back({mark, true, id});
    trace_->addMark(track, kind, *time_, head_,
                    phase_ == 'X' && legacy_ ? legacy_->durationMicros * 1000 : 0);
  }

  void addSample(MarkedTrack& track, double value) {
    if (track.measuresThread) return trace_->skip("samples of threads' CPU time");
    value *= track.multiplier;
    if (track.isIncremental) value = packet_->sequence.counterTotals[track.uuid] += value;
    track.holdsSamples = true;
    trace_->args.clear().number(trace_->words.value, value);
    trace_->addMark(track, Mark::kWhole, *time_, {intern(track.name), kEmptyString, 'C'});
  }

  void addExtraSamples() {
    for (size_t kind = 0; kind < extraValues_.size(); ++kind) {
      const std::vector<uint64_t>& uuids =
          extraTracks_[kind].empty() ? packet_->sequence.counterTracks[kind] : extraTracks_[kind];
      for (size_t i = 0; i < std::min(uuids.size(), extraValues_[kind].size()); ++i) {
        const uint64_t bits = extraValues_[kind][i];
        MarkedTrack& track = trace_->tracks.ofUuid(uuids[i]);
        if (track.isCounter)
          addSample(track, kind == 0 ? static_cast<double>(static_cast<int64_t>(bits))
                                     : std::bit_cast<double>(bits));
      }
    }
  }

  PerfettoTrace* trace_;
  const EventPacket* packet_;
  std::optional<ClockTime> time_;
  std::optional<uint64_t> uuid_;
  char phase_ = '?';
  EventHead head_;
  double value_ = 0;
  std::optional<LegacyFields> legacy_;
  std::vector<uint64_t> flows_;
  std::vector<uint64_t> lastFlows_;
  std::vector<uint64_t> launched_;
  // Whole numbers, and others.
  std::array<std::vector<uint64_t>, 2> extraValues_;
  std::array<std::vector<uint64_t>, 2> extraTracks_;
};

}  // namespace

void readTrackEvent(PerfettoTrace& trace, const EventPacket& packet) {
  EventReader(trace, packet).read();
}

}  // namespace tracelane
