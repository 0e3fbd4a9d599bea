// Perfetto's protobuf: a list of packets, some of which hold further packets in compressed form.

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include "core/base/limits.h"
#include "core/base/note_types.h"
#include "core/import/importers.h"
#include "core/import/perfetto/perfetto_trace.h"
#include "core/input/containers.h"
#include "core/input/inflater.h"

namespace tracelane {
namespace {

enum PacketField : uint8_t {
  kClockSnapshot = 6,
  kTimestamp = 8,
  kSequenceId = 10,
  kTrackEvent = 11,
  kInternedData = 12,
  kFlags = 13,
  kTraceConfig = 33,
  kOldCleared = 41,
  kDropped = 42,
  kOldProcess = 43,
  kOldThread = 44,
  kZlibPackets = 50,
  kGpuEvent = 53,
  kClockId = 58,
  kDefaults = 59,
  kTrackDescriptor = 60,
  kMachine = 98,
  kZstdPackets = 133,
};

constexpr uint64_t kClearsState = 1;
constexpr uint64_t kNeedsState = 2;

// Empty for one that only describes the recording.
std::string_view skippedKindOf(uint32_t field) {
  constexpr auto kAboutRecording =
      std::to_array<uint32_t>({5, kTraceConfig, 35, 36, 45, 46, 51, 69, 70, 72, 89, 119, 124});
  if (std::find(kAboutRecording.begin(), kAboutRecording.end(), field) != kAboutRecording.end())
    return {};
  if (field == 1) return "packets of the kernel's events";
  if (field == 2) return "packets of the process tree";
  if (field == 52) return "packets of GPU counters";
  return field == 66 || field == 135 || field == 54 ? "packets of stack samples"
                                                    : "packets of other kinds";
}

struct Packet {
  std::optional<uint64_t> timestamp;
  std::optional<uint64_t> clockId;
  uint64_t sequenceId = 0;
  uint64_t flags = 0;
  uint64_t machine = 0;
  bool followsLoss = false;
  std::string_view interned;
  std::optional<std::string_view> defaults;
  // What it is about.
  WireField data;
};

std::optional<Packet> readPacket(std::string_view message) {
  Packet packet;
  WireReader fields(message);
  while (fields.next()) {
    const uint32_t number = fields->number;
    if (fields->type != WireType::kBytes) {
      if (number == kTimestamp) packet.timestamp = fields->value;
      if (number == kSequenceId) packet.sequenceId = static_cast<uint32_t>(fields->value);
      if (number == kFlags) packet.flags |= fields->value;
      if (number == kClockId) packet.clockId = fields->value;
      if (number == kOldCleared && fields->value != 0) packet.flags |= kClearsState;
      if (number == kDropped) packet.followsLoss = fields->value != 0;
      if (number == kMachine) packet.machine = static_cast<uint32_t>(fields->value);
    } else if (number == kInternedData) {
      packet.interned = fields->bytes;
    } else if (number == kDefaults) {
      packet.defaults = fields->bytes;
    } else {
      packet.data = *fields;
    }
  }
  return fields.status() == WireReader::Status::kOk ? std::optional(packet) : std::nullopt;
}

// Cuts a stream into its packets.
class PacketStream : public BufferedSink {
 protected:
  virtual void onPacket(std::string_view message, uint64_t offset) = 0;

  [[nodiscard]] bool isDamaged() const { return !wantsMore(); }

 private:
  size_t consume(std::string_view bytes, bool /*atEnd*/) final {
    size_t used = 0;
    WireReader packets(bytes);
    while (packets.next() && packets->is(1, WireType::kBytes) && packets->isWhole()) {
      onPacket(packets->bytes, offset() + used);
      used += packets->headerBytes + packets->bytes.size();
    }
    const bool isCut = packets.status() == WireReader::Status::kCut && bytes[used] == '\n';
    if (used < bytes.size() && !isCut) stop();
    return used;
  }
};

class InnerPackets final : public PacketStream {
 public:
  InnerPackets(std::function<void(std::string_view)> take, Notes& notes, uint64_t outerOffset)
      : take_(std::move(take)), notes_(&notes), outerOffset_(outerOffset) {}

 private:
  void onPacket(std::string_view message, uint64_t /*offset*/) override { take_(message); }
  void close(std::string_view rest) override {
    if (!rest.empty())
      notes_->add(note::kDamagedData, outerOffset_, "compressed packets are not valid protobuf");
  }

  std::function<void(std::string_view)> take_;
  Notes* notes_;
  uint64_t outerOffset_;
};

class PerfettoImporter final : public PacketStream {
 public:
  explicit PerfettoImporter(HostDraft& draft) : draft_(&draft), trace_(draft) {}

 private:
  void onPacket(std::string_view message, uint64_t offset) override {
    ownBudget_.countFileBytes(message.size());
    const std::optional<Packet> packet = readPacket(message);
    const uint32_t kind = packet ? packet->data.number : 0;
    if (kind != kZlibPackets && kind != kZstdPackets) return handle(packet, offset);
    auto inner = std::make_unique<InnerPackets>(
        [&](std::string_view each) { handle(readPacket(each), offset); }, draft_->notes, offset);
    ExpansionBudget& budget =
        draft_->expansionBudget != nullptr ? *draft_->expansionBudget : ownBudget_;
    const auto reader =
        (kind == kZlibPackets ? gzipReader : zstdReader)(std::move(inner), budget, draft_->notes);
    reader->write(packet->data.bytes);
    reader->finish();
  }

  Sequence& sequenceOf(const Packet& packet, uint64_t offset) {
    const auto [entry, isNew] = sequences_.try_emplace(packet.machine << 32 | packet.sequenceId);
    if (isNew) draft_->countTrack(offset);
    Sequence& sequence = entry->second;
    if (packet.followsLoss) sequence.isValid = false;
    if ((packet.flags & kClearsState) != 0)
      sequence = {.isValid = true, .clocks = std::move(sequence.clocks)};
    if (packet.defaults) sequence.readDefaults(*packet.defaults);
    if (!packet.interned.empty()) sequence.readInterned(packet.interned, *draft_, offset);
    return sequence;
  }

  void handle(const std::optional<Packet>& packet, uint64_t offset) {
    if (!packet)
      return draft_->notes.add(note::kDamagedData, offset, "a packet is not valid protobuf");
    Sequence& sequence = sequenceOf(*packet, offset);
    const WireField& data = packet->data;
    if ((packet->flags & kNeedsState) != 0 && !sequence.isValid)
      return trace_.skip("packets whose earlier ones were lost or overwritten");
    EventPacket event{sequence, data.bytes, {}, packet->machine, offset};
    if (data.number == kClockSnapshot)
      return trace_.clocks.readSnapshot(data.bytes, sequence.clocks);
    if (packet->timestamp)
      event.time = trace_.clocks.timeOf(
          *packet->timestamp, packet->clockId.value_or(sequence.clockId), sequence.clocks);
    switch (data.number) {
      case 0:
        return;
      case kTrackEvent:
        return readTrackEvent(trace_, event);
      case kGpuEvent:
        return readGpuEvent(trace_, event);
      case kTrackDescriptor:
        return trace_.tracks.readDescriptor(data.bytes, packet->machine);
      case kOldProcess:
        trace_.tracks.readProcess(data.bytes, packet->machine);
        return;
      case kOldThread:
        sequence.track =
            trace_.tracks.readThread(data.bytes, packet->machine, sequence.legacyMicros).uuid;
        return;
      default:
        if (const std::string_view kind = skippedKindOf(data.number); !kind.empty())
          trace_.skip(kind);
    }
  }

  void close(std::string_view rest) override {
    if (isDamaged()) {
      reportDamage(*draft_, offset(), "it is not valid protobuf");
    } else if (!rest.empty()) {
      reportCut(*draft_, offset() + rest.size());
    }
    if (draft_->host.eventCount == 0 && !trace_.skipped.empty())
      throw refusal(Content::kPerfetto, {});
    sequences_.clear();
    layOutTracks(trace_);
    for (const auto& [what, count] : trace_.skipped)
      draft_->notes.add(note::kDataSkipped, {}, what, count);
  }

  HostDraft* draft_;
  PerfettoTrace trace_;
  std::unordered_map<uint64_t, Sequence> sequences_;
  ExpansionBudget ownBudget_;
};

// An XSpace and a stored result start with field 1 too. Only a packet has these inside.
bool isPerfetto(Content content, std::string_view head) {
  constexpr int kPacketsTried = 16;
  const auto isControl = [](char c) { return static_cast<uint8_t>(c) < '\t'; };
  if (content == Content::kJson && std::none_of(head.begin(), head.end(), isControl)) return false;
  WireReader packets(head);
  for (int i = 0; i < kPacketsTried && packets.next() && packets->is(1, WireType::kBytes); ++i) {
    WireReader fields(packets->bytes);
    bool hasSign = false;
    for (bool isFirst = true; fields.next(); isFirst = false) {
      // These open with an id or a name.
      if (isFirst && fields->number <= 2 && content != Content::kPerfetto &&
          (fields->type != WireType::kBytes || content == Content::kStoredResult))
        return false;
      hasSign |= fields->is(kSequenceId, WireType::kVarint);
      for (const uint32_t number :
           {kTrackEvent, kTrackDescriptor, kTraceConfig, kZlibPackets, kZstdPackets, kGpuEvent})
        hasSign |= fields->is(number, WireType::kBytes);
    }
    if (fields.status() == WireReader::Status::kMalformed ||
        (fields.status() == WireReader::Status::kCut && packets->isWhole()))
      return false;
    if (hasSign) return true;
  }
  return false;
}

}  // namespace

FormatReader perfettoReader() { return {isPerfetto, makeImporter<PerfettoImporter>}; }

}  // namespace tracelane
