// A PyTorch memory snapshot: a track for each device, with its entries and the user's annotations.

#include <algorithm>
#include <map>

#include "core/base/names.h"
#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/snapshot/entry_writer.h"
#include "core/import/snapshot/pickle_reader.h"
#include "core/store/scans.h"

namespace tracelane {
namespace {

using enum SnapshotKey;

struct Annotation {
  StringId name;
  int64_t startUs;
  // 0 while it is open.
  int64_t endUs;
};

struct DeviceData {
  PickleValues::Items trace;
  std::vector<PickleValue> segments;
  DeviceHistory history;
  std::vector<Annotation> annotations;
};

using Devices = std::map<int64_t, DeviceData>;

Devices readDevices(SnapshotView& view, const SnapshotRecord& root) {
  Devices devices;
  const PickleValues::Items traces = view.list(root[kDeviceTraces]);
  for (size_t device = 0; device < traces.size(); ++device) {
    if (const auto trace = view.list(traces[device]); !trace.empty())
      devices[static_cast<int64_t>(device)].trace = trace;
  }
  for (const PickleValue segment : view.list(root[kSegments])) {
    devices[view.bytes(view.record(segment)[kDevice])].segments.push_back(segment);
  }
  if (const auto trace = view.list(root[kHostTraces]); !trace.empty())
    devices[kHostDevice].trace = trace;
  for (const PickleValue segment : view.list(root[kHostSegments]))
    devices[kHostDevice].segments.push_back(segment);
  for (auto& [index, device] : devices)
    device.history = readDeviceHistory(view, device.trace, device.segments);
  std::erase_if(devices, [](const auto& each) {
    return each.second.history.start.empty() && each.second.history.entries.empty();
  });
  return devices;
}

void readAnnotations(SnapshotView& view, PickleValue list, Devices& devices) {
  std::map<std::pair<int64_t, StringId>, std::vector<size_t>> open;
  for (const PickleValue dict : view.list(list)) {
    const SnapshotRecord fields = view.record(dict);
    const auto device = devices.find(view.bytes(fields[kDevice]));
    const auto timeUs =
        static_cast<int64_t>(view.integer(fields[kTimeUs]).value_or(0) % (uint64_t{1} << 53));
    if (device == devices.end() || timeUs == 0) continue;
    std::vector<Annotation>& annotations = device->second.annotations;
    const StringId name = view.name(fields[kName]);
    std::vector<size_t>& begun = open[{device->first, name}];
    if (view.text(fields[kStage]) == "START") {
      begun.push_back(annotations.size());
      annotations.push_back({name, timeUs, 0});
    } else if (!begun.empty()) {
      annotations[begun.back()].endUs = timeUs;
      begun.pop_back();
    }
  }
}

class SnapshotImporter final : public PickleReader {
 public:
  explicit SnapshotImporter(HostDraft& draft) : draft_(&draft), clock_(&draft.addClock()) {}

 private:
  void onEnd(PickleValues& values, PickleValue root, Ending ending, uint64_t sizeBytes) override {
    SnapshotView view(values, draft_->strings(), sizeBytes);
    const SnapshotRecord fields = view.record(root);
    Devices devices = readDevices(view, fields);
    readAnnotations(view, fields[kAnnotations], devices);
    setClock(devices);
    draft_->processes.push_back(
        {.name = "Memory snapshot", .key = "snapshot", .kind = ProcessKind::kHost});
    for (const auto& [index, device] : devices) addTrack(index, device);

    if (ending == Ending::kCutOff) reportCut(*draft_, sizeBytes);
    if (ending == Ending::kDamaged) reportDamage(*draft_, sizeBytes, "it is no valid pickle");
    if (!devices.empty()) return;
    throw Error("no-events",
                "The snapshot holds no memory. Take it in the process that uses the GPU, after "
                "torch.cuda.memory._record_memory_history() and some steps.");
  }

  // Time zero is a microsecond before the first entry, which leaves room for the state at the
  // start.
  void setClock(const Devices& devices) {
    bool hasEntries = false;
    for (const auto& [index, device] : devices) {
      const std::vector<AllocatorEntry>& entries = device.history.entries;
      hasEntries |= !entries.empty();
      if (entries.empty() || entries[0].timeUs == 0) continue;
      zeroUs_ = std::min(zeroUs_.value_or(INT64_MAX), entries[0].timeUs - 1);
    }
    if (zeroUs_) {
      draft_->wallClockZeroNs = *zeroUs_ * 1000;
      draft_->fileZeroSeconds = static_cast<double>(*zeroUs_) / 1e6;
    } else {
      draft_->notes.add(hasEntries ? note::kUntimedSnapshot : note::kNoHistory);
    }
  }

  [[nodiscard]] Picos timeOf(int64_t timeUs) const {
    return std::clamp<int64_t>(timeUs - *zeroUs_, 0, kMaxSpan / kPicosPerMicro / 2) *
           kPicosPerMicro;
  }

  void addTrack(int64_t index, const DeviceData& device) {
    draft_->countTrack(0);
    TrackBuilder builder(draft_->types());
    EntryWriter writer(*draft_, *clock_, builder, index);
    for (const AllocatorEntry& entry : device.history.start) writer.write(entry, 0, true);
    const std::vector<AllocatorEntry>& entries = device.history.entries;
    size_t next = 0;
    Picos last = 0;
    repeatInBatches([&] {
      if (next == entries.size()) return false;
      const AllocatorEntry& entry = entries[next++];
      last = zeroUs_ ? std::max(last, timeOf(entry.timeUs)) : last + kPicosPerMicro;
      writer.write(entry, last, false);
      return true;
    });
    if (zeroUs_) addAnnotations(device.annotations, last, builder);

    Track track = std::move(builder).finish();
    track.key = std::to_string(index);
    track.name = index == kHostDevice ? "Pinned memory" : "Allocator of GPU " + track.key;
    track.sortIndex = index;
    draft_->addTrack(std::move(track), *clock_);
  }

  void addAnnotations(const std::vector<Annotation>& annotations, Picos last,
                      TrackBuilder& builder) {
    TypeEncoder encoder(draft_->types());
    const StringId category = draft_->strings().intern("user_annotation");
    for (const Annotation& each : annotations) {
      const Picos start = timeOf(each.startUs);
      // It holds the entries of its last microsecond.
      const Picos end =
          std::max(start, each.endUs == 0 ? last : timeOf(each.endUs)) + kPicosPerMicro - 1;
      ++draft_->host.eventCount;
      if (clock_->admit(start, end))
        builder.add(start, end - start, {each.name, category}, {}, encoder);
    }
  }

  HostDraft* draft_;
  Clock* clock_;
  std::optional<int64_t> zeroUs_;
};

// The root's first key comes within a few bytes.
bool isSnapshot(Content content, std::string_view head) {
  return content == Content::kPickle &&
         containsAny(head.substr(0, 64),
                     {"segments", "device_traces", "allocator_settings", "external_annotations"});
}

}  // namespace

FormatReader snapshotReader() { return {isSnapshot, makeImporter<SnapshotImporter>}; }

}  // namespace tracelane
