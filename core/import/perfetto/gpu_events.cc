// A GpuRenderStageEvent, which is how PyTorch writes kernels and copies.

#include "core/base/note_types.h"
#include "core/base/numbers.h"
#include "core/import/importers.h"
#include "core/import/perfetto/perfetto_trace.h"

namespace tracelane {
namespace {

enum GpuField : uint8_t {
  kEventId = 1,
  kDuration = 2,
  kExtra = 6,
  kGpu = 11,
  kQueueId = 13,
  kStageId = 14,
  kName = 17,
  kWaitId = 18,
  kKernelId = 19,
  kNameId = 20,
  kLaunch = 21,
};

class GpuEventReader {
 public:
  GpuEventReader(PerfettoTrace& trace, const EventPacket& packet)
      : trace_(&trace), packet_(&packet) {}

  void read() {
    trace_->args.clear();
    std::array<uint64_t, kLaunch> numbers{};
    StringId name = kEmptyString;
    std::vector<uint64_t> awaited;
    for (WireReader fields(packet_->message); fields.next();) {
      if (fields->type == WireType::kVarint && fields->number < numbers.size())
        numbers[fields->number] = fields->value;
      if (fields->number == kName) name = intern(fields->bytes);
      if (fields->number == kWaitId) appendNumbers(*fields, WireType::kVarint, awaited);
      if (fields->number == kExtra) readExtra(fields->bytes);
      if (fields->number == kLaunch) readLaunch(fields->bytes);
    }
    if (!packet_->time)
      return trace_->draft.notes.add(note::kNotAnEvent, packet_->offset, "GPU work without a time");
    const Sequence& sequence = packet_->sequence;
    const StringId stage = sequence.text(Interned::kGpuName, numbers[kStageId]);
    for (const StringId other : {sequence.text(Interned::kEventName, numbers[kNameId]),
                                 sequence.text(Interned::kKernelName, numbers[kKernelId]), stage}) {
      if (name == kEmptyString) name = other;
    }
    if (sharedBytes_)
      trace_->args.integer(trace_->words.sharedBytes, static_cast<int64_t>(*sharedBytes_));

    // A queue's number is its sequence's own, so it goes by its name where it has one.
    const StringId queue = sequence.text(Interned::kGpuName, numbers[kQueueId]);
    const uint64_t queueKey = queue != kEmptyString ? mixHash(3, queue) : numbers[kQueueId];
    MarkedTrack& track = trace_->tracks.ofUuid(
        mixHash(pairKey(mixHash(4, packet_->machine), numbers[kGpu]), queueKey));
    if (!track.device) {
      track.device = static_cast<uint32_t>(numbers[kGpu]);
      track.pid = packet_->machine << 32;
      track.tid = stream_.value_or(numbers[kQueueId]);
      track.name = trace_->draft.strings()[queue];
    }
    ++trace_->draft.host.eventCount;
    track.gpuEventIds.resize(track.marks.events().size());
    track.gpuEventIds.emplace_back(numbers[kEventId], awaited.empty() ? 0 : awaited[0]);
    trace_->addMark(track, MarkedTrack::Mark::kWhole, *packet_->time, {name, categoryOf(stage)},
                    numbers[kDuration]);
  }

 private:
  StringId intern(std::string_view text) {
    return internText(trace_->draft, text, packet_->offset);
  }

  StringId categoryOf(StringId stage) {
    const GpuWords& words = trace_->words;
    const std::string_view name = words.strings[stage];
    if (name == "Kernel") return words.kernel;
    if (name == "Memcpy") return words.copy;
    if (name == "Memset") return words.fill;
    if (name == "Annotation") return intern("gpu_user_annotation");
    return name == "EventRecord" || name == "HostNode" ? words.overhead : stage;
  }

  // Its values are all text.
  void readExtra(std::string_view message) {
    std::string_view key;
    std::string_view value;
    for (WireReader fields(message); fields.next();)
      (fields->number == 1 ? key : value) = fields->bytes;
    const std::optional<int64_t> number = parseInteger(value);
    number ? trace_->args.integer(intern(key), *number)
           : trace_->args.text(intern(key), intern(value));
    if (key == "stream id" && number) stream_ = static_cast<uint64_t>(*number);
  }

  void readLaunch(std::string_view message) {
    for (WireReader parts(message); parts.next();) {
      if (parts->number == 3) readLaunchArg(parts->bytes);
      if (parts->number != 1 && parts->number != 2) continue;
      std::array<int64_t, 3> sizes = {1, 1, 1};
      for (WireReader axes(parts->bytes); axes.next();) {
        if (axes->number <= sizes.size())
          sizes[axes->number - 1] = static_cast<int64_t>(axes->value);
      }
      trace_->args.dimensions(parts->number == 1 ? trace_->words.grid : trace_->words.block, sizes);
    }
  }

  void readLaunchArg(std::string_view message) {
    RawArg arg{{kEmptyString, ArgKind::kInt}, 0};
    for (WireReader fields(message); fields.next();) {
      if (fields->number == 1)
        arg.tag.key = packet_->sequence.text(Interned::kKernelArgName, fields->value);
      if (fields->number == 2) arg.tag.key = intern(fields->bytes);
      if (fields->number >= 3 && fields->number <= 5)
        arg = {{arg.tag.key, fields->number == 5 ? ArgKind::kDouble : ArgKind::kInt},
               fields->value};
      if (fields->number == 6) arg = {{arg.tag.key, ArgKind::kText}, intern(fields->bytes)};
    }
    const std::string_view key = trace_->draft.strings()[arg.tag.key];
    if (key == "registers_per_thread") arg.tag.key = trace_->words.registers;
    if ((key == "shared_mem_dynamic" || key == "shared_mem_static") &&
        arg.tag.kind == ArgKind::kInt)
      sharedBytes_ = sharedBytes_.value_or(0) + arg.bits;
    trace_->args.items.push_back(arg);
  }

  PerfettoTrace* trace_;
  const EventPacket* packet_;
  std::optional<uint64_t> stream_;
  std::optional<uint64_t> sharedBytes_;
};

}  // namespace

void readGpuEvent(PerfettoTrace& trace, const EventPacket& packet) {
  GpuEventReader(trace, packet).read();
}

}  // namespace tracelane
