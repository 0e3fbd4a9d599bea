#include "core/import/perfetto/track_marks.h"

#include "core/base/text.h"
#include "core/base/wire.h"

namespace tracelane {
namespace {

constexpr size_t kLongestNameBytes = 1000;

uint64_t pidOn(uint64_t machine, uint64_t pid) {
  return machine << 32 | static_cast<uint32_t>(pid);
}

void readCounter(std::string_view message, MarkedTrack& track) {
  track.isCounter = true;
  for (WireReader fields(message); fields.next();) {
    if (fields->number == 1) track.measuresThread = fields->value != 0;
    if (fields->number == 4)
      track.multiplier = static_cast<double>(static_cast<int64_t>(fields->value));
    if (fields->number == 5) track.isIncremental = fields->value != 0;
  }
}

}  // namespace

MarkedTrack& MarkedTracks::ofUuid(uint64_t uuid) {
  const uint32_t index = byUuid_.indexOf(uuid);
  if (index < tracks_.size()) return tracks_[index];
  draft_->countTrack(0);
  return tracks_.emplace_back(MarkedTrack{.uuid = uuid});
}

const MarkedTrack* MarkedTracks::find(uint64_t uuid) const {
  const uint32_t index = byUuid_.find(uuid);
  return index == KeyTable::kAbsent ? nullptr : &tracks_[index];
}

MarkedTrack& MarkedTracks::ofProcess(uint64_t pid) {
  MarkedTrack& track = ofUuid(mixHash(2, pid));
  track.pid = pid;
  return track;
}

MarkedTrack& MarkedTracks::ofThread(uint64_t pid, uint64_t tid) {
  MarkedTrack& track = ofUuid(pairKey(~pid, tid));
  track.pid = pid;
  track.tid = tid;
  return track;
}

uint64_t MarkedTracks::readProcess(std::string_view message, uint64_t machine) {
  uint64_t pid = 0;
  std::string_view name;
  for (WireReader fields(message); fields.next();) {
    if (fields->number == 1) pid = fields->value;
    if (fields->number == 6) name = fields->bytes;
  }
  if (!name.empty()) processNames[pidOn(machine, pid)] = excerpt(name, kLongestNameBytes);
  return pidOn(machine, pid);
}

MarkedTrack& MarkedTracks::readThread(std::string_view message, uint64_t machine,
                                      uint64_t& referenceMicros) {
  uint64_t pid = 0;
  uint64_t tid = 0;
  std::string_view name;
  for (WireReader fields(message); fields.next();) {
    if (fields->number == 1) pid = fields->value;
    if (fields->number == 2) tid = fields->value;
    if (fields->number == 5) name = fields->bytes;
    if (fields->number == 6) referenceMicros = fields->value;
  }
  MarkedTrack& track = ofThread(pidOn(machine, pid), tid);
  if (!name.empty()) track.name = excerpt(name, kLongestNameBytes);
  return track;
}

void MarkedTracks::readDescriptor(std::string_view message, uint64_t machine) {
  constexpr uint64_t kNeverMerges = 2;
  uint64_t uuid = 0;
  for (WireReader fields(message); fields.next();) {
    if (fields->number == 1) uuid = fields->value;
  }
  MarkedTrack& track = ofUuid(uuid);
  for (WireReader fields(message); fields.next();) {
    const uint32_t number = fields->number;
    if (number == 5) track.parent = fields->value;
    if (number == 2 || number == 10 || number == 13)
      track.name = excerpt(fields->bytes, kLongestNameBytes);
    if (number == 3) track.pid = readProcess(fields->bytes, machine);
    if (number == 8) readCounter(fields->bytes, track);
    if (number == 15 && fields->value == kNeverMerges) track.mergeKey = uuid;
    if (number == 16) track.mergeKey = hashBytes(fields->bytes);
    if (number == 17) track.mergeKey = fields->value;
    if (number != 4) continue;
    uint64_t unused = 0;
    const MarkedTrack& thread = readThread(fields->bytes, machine, unused);
    track.pid = thread.pid;
    track.tid = thread.tid;
    if (!thread.name.empty()) track.name = thread.name;
  }
}

}  // namespace tracelane
