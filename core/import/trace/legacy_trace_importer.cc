#include <map>
#include <utility>

#include "core/base/note_types.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/message_stream.h"
#include "proto/trace_events.pb.h"

namespace tracelane {
namespace {

using proto::LegacyTrace;
using proto::TraceEvent;

struct LegacyEvent {
  uint64_t device = 0;
  uint64_t resource = 0;
  uint64_t timestampPs = 0;
  uint64_t durationPs = 0;
  EventHead head;
};

class LegacyTraceImporter final : public MessageStream {
 public:
  explicit LegacyTraceImporter(HostDraft& draft)
      : MessageStream(draft), clock_(&draft.addClock()), encoder_(draft.types()) {}

 private:
  struct DeviceEvents {
    std::map<uint64_t, TrackBuilder> resources;
    std::optional<TrackBuilder> untimed;
  };

  Handling handling(size_t /*depth*/, const WireField& field) override {
    const bool known = field.is(LegacyTrace::kDevicesFieldNumber, WireType::kBytes) ||
                       field.is(LegacyTrace::kTraceEventsFieldNumber, WireType::kBytes);
    return known ? Handling::kWhole : Handling::kSkip;
  }

  bool onField(size_t /*depth*/, const WireField& field) override {
    if (field.number == LegacyTrace::kDevicesFieldNumber) {
      return names_.MergeFromString(std::string(field.bytes.data() - field.headerBytes,
                                                field.headerBytes + field.bytes.size()));
    }
    LegacyEvent event;
    if (!readEvent(field.bytes, event)) return false;
    add(event);
    return true;
  }

  bool readEvent(std::string_view bytes, LegacyEvent& event) {
    args_.clear();
    WireReader fields(bytes);
    while (fields.next()) {
      if (fields->type == WireType::kVarint) {
        if (fields->number == TraceEvent::kDeviceIdFieldNumber) event.device = fields->value;
        if (fields->number == TraceEvent::kResourceIdFieldNumber) event.resource = fields->value;
        if (fields->number == TraceEvent::kTimestampPsFieldNumber)
          event.timestampPs = fields->value;
        if (fields->number == TraceEvent::kDurationPsFieldNumber) event.durationPs = fields->value;
      } else if (fields->is(TraceEvent::kNameFieldNumber, WireType::kBytes)) {
        event.head.name = internText(draft(), fields->bytes, position());
      } else if (fields->is(TraceEvent::kArgsFieldNumber, WireType::kBytes)) {
        readArg(fields->bytes);
      }
    }
    // A map's order is arbitrary, and each order would make another type.
    sortWith(args_, [](const RawArg& a, const RawArg& b) { return a.tag.key < b.tag.key; });
    return fields.status() == WireReader::Status::kOk;
  }

  void readArg(std::string_view entry) {
    RawArg& arg = args_.emplace_back(RawArg{{kEmptyString, ArgKind::kText}, kEmptyString});
    for (WireReader fields(entry); fields.next();) {
      const StringId text = internText(draft(), fields->bytes, position());
      if (fields->number == TraceEvent::Arg::kKeyFieldNumber) arg.tag.key = text;
      if (fields->number == TraceEvent::Arg::kValueFieldNumber) arg.bits = text;
    }
  }

  void add(LegacyEvent event) {
    constexpr auto kMost = static_cast<uint64_t>(kMaxSpan);
    if (draft().host.eventCount++ == 0 && event.timestampPs > kMost) basePs_ = event.timestampPs;
    const auto keepOriginal = [&](std::string_view key, uint64_t value) {
      args_.push_back({{draft().strings().intern(key), ArgKind::kInt}, value});
    };
    if (event.durationPs > kMost) {
      draft().notes.add(note::kBadDuration, position(), draft().strings()[event.head.name]);
      keepOriginal("original_duration_ps", std::exchange(event.durationPs, 0));
    }
    DeviceEvents& device = devices_[event.device];
    const auto start = static_cast<Picos>(event.timestampPs - basePs_);
    const auto duration = static_cast<Picos>(event.durationPs);
    if (start < -kMaxSpan || start > kMaxSpan) {
      draft().notes.add(note::kStrayTime, position(), draft().strings()[event.head.name]);
      keepOriginal("original_timestamp_ps", event.timestampPs);
      keepOriginal("original_duration_ps", event.durationPs);
      if (!device.untimed) device.untimed.emplace(draft().types());
      device.untimed->add(0, 0, event.head, args_, encoder_);
    } else if (clock_->admit(start, start + duration)) {
      const auto [entry, added] = device.resources.try_emplace(event.resource, draft().types());
      if (added) draft().countTrack(position());
      entry->second.add(start, duration, event.head, args_, encoder_);
    }
  }

  void onEnd() override {
    for (auto& [deviceId, events] : devices_) {
      proto::Device& device = (*names_.mutable_devices())[deviceId];
      const auto processId = static_cast<ProcessId>(draft().processes.size());
      Process& process = draft().processes.emplace_back();
      process.key = std::to_string(deviceId);
      process.name = device.name().empty() ? "Device " + process.key : toValidUtf8(device.name());
      process.kind = processKindOf(process.name);
      process.sortIndex = processId;
      for (auto& [resourceId, builder] : events.resources) {
        const proto::Resource& resource = (*device.mutable_resources())[resourceId];
        Track track = std::move(builder).finish();
        track.key = std::to_string(resourceId);
        track.name = resource.name().empty() ? "Thread " + track.key : toValidUtf8(resource.name());
        track.process = processId;
        track.sortIndex =
            static_cast<int64_t>(resource.sort_index() != 0 ? resource.sort_index() : resourceId);
        draft().addTrack(std::move(track), *clock_);
      }
      if (events.untimed) draft().addUntimedTrack(std::move(*events.untimed), processId);
    }
  }

  Clock* clock_;
  TypeEncoder encoder_;
  LegacyTrace names_;
  std::map<uint64_t, DeviceEvents> devices_;
  std::vector<RawArg> args_;
  uint64_t basePs_ = 0;
};

}  // namespace

FormatReader traceReader() {
  return {[](Content content, std::string_view) { return content == Content::kLegacyTrace; },
          makeImporter<LegacyTraceImporter>};
}

}  // namespace tracelane
