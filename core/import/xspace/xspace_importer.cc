#include <utility>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/file_part.h"
#include "core/import/importers.h"
#include "core/import/message_stream.h"
#include "core/import/xspace/event_reader.h"
#include "core/import/xspace/plane_cuts.h"
#include "core/import/xspace/plane_tracks.h"

namespace tracelane {
namespace {

using proto::XLine;
using proto::XPlane;
using proto::XSpace;

constexpr size_t kInSpace = 0;
constexpr size_t kInPlane = 1;
constexpr size_t kInLine = 2;

// A line's timestamp is Unix time between these (1970 plus 106 days, and 2116), else it is
// relative.
bool isUnixTime(int64_t ns) { return ns >= INT64_MAX / kPicosPerNano && ns < INT64_MAX / 2; }

class XSpaceImporter final : public MessageStream, SplitImporter {
 public:
  explicit XSpaceImporter(HostDraft& draft) : MessageStream(draft) { draft.splitImporter = this; }

 private:
  struct Plane {
    explicit Plane(HostDraft& draft) : names(draft), events(draft, names) { process.key = "0"; }

    PlaneNames names;
    XEventReader events;
    Process process;
    std::vector<PlaneLine> lines;
  };

  struct LineClock {
    Clock* clock;
    size_t clockIndex;
    int64_t timestampNs;
    uint64_t eventCount;
  };

  Handling handling(size_t depth, const WireField& field) override {
    if ((depth == kInSpace && field.is(XSpace::kPlanesFieldNumber, WireType::kBytes)) ||
        (depth == kInPlane && field.is(XPlane::kLinesFieldNumber, WireType::kBytes))) {
      return Handling::kEnter;
    }
    return field.number <= XLine::kDisplayNameFieldNumber ? Handling::kWhole : Handling::kSkip;
  }

  size_t takeRun(size_t depth, std::string_view bytes) override {
    if (depth != kInLine) return 0;
    return plane_->events.takeRun(bytes, position(), *builder_, *plane_->lines.back().clock);
  }

  bool onField(size_t depth, const WireField& field) override {
    if (depth == kInLine) return onLineField(field, plane_->lines.back());
    if (depth == kInPlane) return onPlaneField(field);
    if (field.is(XSpace::kErrorsFieldNumber, WireType::kBytes)) {
      draft().notes.add(note::kProfilerError, {}, trimmed(field.bytes));
    } else if (field.is(XSpace::kWarningsFieldNumber, WireType::kBytes)) {
      draft().notes.add(note::kProfilerWarning, {}, trimmed(field.bytes));
    } else if (field.is(XSpace::kHostnamesFieldNumber, WireType::kBytes)) {
      // Old files hold a binary message here.
      const bool printable = std::all_of(field.bytes.begin(), field.bytes.end(),
                                         [](char c) { return c >= ' ' && c < 0x7f; });
      if (printable) draft().listedNames.emplace_back(field.bytes);
      if (printable && draft().host.name.empty()) draft().host.name = excerpt(field.bytes);
    }
    return true;
  }

  bool onPlaneField(const WireField& field) {
    if (field.is(XPlane::kIdFieldNumber, WireType::kVarint)) {
      plane_->process.key = std::to_string(static_cast<int64_t>(field.value));
    }
    if (field.type != WireType::kBytes) return true;
    switch (field.number) {
      case XPlane::kNameFieldNumber:
        plane_->process.name = text(field);
        return true;
      case XPlane::kEventMetadataFieldNumber:
        return plane_->names.addEventMetadata(field.bytes, position());
      case XPlane::kStatMetadataFieldNumber:
        return plane_->names.addStatMetadata(field.bytes, position());
      case XPlane::kStatsFieldNumber:
        return plane_->names.addPlaneStat(field.bytes, position());
      default:
        return true;
    }
  }

  bool onLineField(const WireField& field, PlaneLine& line) {
    const auto number = static_cast<int64_t>(field.value);
    if (field.is(XLine::kIdFieldNumber, WireType::kVarint)) line.id = number;
    if (field.is(XLine::kDisplayIdFieldNumber, WireType::kVarint)) line.displayId = number;
    if (field.is(XLine::kTimestampNsFieldNumber, WireType::kVarint)) line.timestampNs = number;
    if (field.is(XLine::kNameFieldNumber, WireType::kBytes)) line.name = text(field);
    if (field.is(XLine::kDisplayNameFieldNumber, WireType::kBytes)) line.displayName = text(field);
    return !field.is(XLine::kEventsFieldNumber, WireType::kBytes) ||
           plane_->events.takeOne(field.bytes, position(), *builder_, *line.clock);
  }

  std::string_view text(const WireField& field) {
    return draft().strings()[internText(draft(), field.bytes, position())];
  }

  void onEnter(size_t depth) override {
    draft().countTrack(position());
    if (depth == kInPlane) {
      plane_ = std::make_unique<Plane>(draft());
      return;
    }
    plane_->lines.emplace_back().clock = &draft().addClock();
    builder_ = std::make_unique<TrackBuilder>(draft().types());
    eventsBeforeLine_ = draft().host.eventCount;
  }

  void onLeave(size_t depth) override {
    if (depth == kInLine) {
      PlaneLine& line = plane_->lines.back();
      line.events = std::move(*builder_).finish();
      if (line.clock->isUsed()) {
        lineClocks_.push_back({line.clock, draft().clocks().size() - 1, line.timestampNs,
                               draft().host.eventCount - eventsBeforeLine_});
      }
      return;
    }
    const auto processId = static_cast<ProcessId>(draft().processes.size());
    Process& process = draft().processes.emplace_back(std::move(plane_->process));
    if (process.name.empty()) process.name = "Plane " + process.key;
    process.kind = processKindOf(process.name);
    process.sortIndex = processId;
    plane_->names.resolve(process, !plane_->lines.empty());
    addPlaneTracks(draft(), std::move(plane_->lines), plane_->names.firstType());
    draft().addUntimedTrack(plane_->events.takeUntimed(), processId);
    plane_.reset();
  }

  std::vector<PartPlan> planParts(RandomFile& file, std::span<const uint64_t> nearBytes) override {
    return cutBetweenPlanes(file, nearBytes);
  }

  bool isAt(uint64_t startByte) override { return isBetweenFieldsAt(startByte); }

  void beginPart(const PartPlan& plan) override {
    resumeAt(plan.startByte);
    partEndByte_ = plan.endByte;
  }

  FilePart endPart() override {
    if (!isAt(partEndByte_) || !draft().notes.all().empty())
      throw invalidArgument("The part is not plain.");
    FilePart part = draft().takeAsPart();
    part.endByte = partEndByte_;
    for (const LineClock& line : lineClocks_) {
      part.numbers.insert(part.numbers.end(),
                          {static_cast<int64_t>(line.clockIndex), line.timestampNs,
                           static_cast<int64_t>(line.eventCount)});
    }
    return part;
  }

  void takePart(FilePart part) override {
    const size_t firstClock = draft().clocks().size();
    // Each plane and each line counts as a track.
    for (size_t i = 0; i < part.content.processes.size() + part.clocks.size(); ++i)
      draft().countTrack(position());
    for (Process& process : part.content.processes)
      process.sortIndex += static_cast<int64_t>(draft().processes.size());
    draft().appendPart(part);
    for (size_t i = 0; i < part.numbers.size(); i += 3) {
      const size_t index = firstClock + static_cast<size_t>(part.numbers[i]);
      lineClocks_.push_back({&draft().clock(index), index, part.numbers[i + 1],
                             static_cast<uint64_t>(part.numbers[i + 2])});
    }
    resumeAt(part.endByte);
  }

  void onEnd() override {
    if (lineClocks_.empty()) return;
    const auto startNs = profileStartNs();
    if (startNs) {
      for (LineClock& line : lineClocks_) {
        if (line.timestampNs < INT64_MAX / kPicosPerNano && line.timestampNs > -*startNs) {
          line.timestampNs += *startNs;
        }
      }
    }
    const auto rank = [](const LineClock& line) {
      return std::pair(isUnixTime(line.timestampNs), line.eventCount);
    };
    const int64_t zeroNs =
        std::max_element(lineClocks_.begin(), lineClocks_.end(), [&](const auto& a, const auto& b) {
          return rank(a) < rank(b);
        })->timestampNs;
    if (isUnixTime(zeroNs)) draft().wallClockZeroNs = zeroNs;
    draft().fileZeroSeconds =
        (static_cast<double>(zeroNs) - static_cast<double>(startNs.value_or(0))) / 1e9;
    placeLines(zeroNs);
  }

  void placeLines(int64_t zeroNs) {
    Picos first = kForever;
    for (const LineClock& line : lineClocks_) {
      if (!linesAreNear(line.timestampNs, zeroNs)) continue;
      line.clock->shift = (line.timestampNs - zeroNs) * kPicosPerNano;
      first = std::min(first, line.clock->first + line.clock->shift);
    }
    for (const LineClock& line : lineClocks_) {
      if (linesAreNear(line.timestampNs, zeroNs)) continue;
      line.clock->shift = first - line.clock->first;
      draft().notes.add(note::kStrayTime, {}, {}, line.eventCount);
    }
  }

  [[nodiscard]] std::optional<int64_t> profileStartNs() const {
    const StringId key = draft().strings().find("profile_start_time");
    for (const Process& process : draft().processes) {
      for (const RawArg& property : process.properties) {
        const int64_t ns = ArgValue(property, draft().strings()).integer().value_or(0);
        if (property.tag.key == key && isUnixTime(ns)) return ns;
      }
    }
    return {};
  }

  std::unique_ptr<Plane> plane_;
  std::unique_ptr<TrackBuilder> builder_;
  uint64_t eventsBeforeLine_ = 0;
  std::vector<LineClock> lineClocks_;
  uint64_t partEndByte_ = 0;
};

}  // namespace

FormatReader xspaceReader() {
  return {[](Content content, std::string_view) { return content == Content::kXSpace; },
          makeImporter<XSpaceImporter>};
}

}  // namespace tracelane
