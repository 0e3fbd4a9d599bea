#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "core/base/key_table.h"
#include "core/import/host_draft.h"

namespace tracelane {

// Lays out the processes, GPUs and tracks of a format that counts nanoseconds on one clock.
class TimelineBuilder {
 public:
  // A process, or one GPU as that process used it.
  struct Group {
    Process process;
    uint64_t pid = 0;
    std::optional<uint64_t> device;
    std::unique_ptr<TrackBuilder> untimed;
  };

  struct Lane {
    Group* group;
    TrackKind kind;
    // Its id in the file.
    uint64_t key;
    TrackBuilder events;
    std::unique_ptr<TrackBuilder> arrows;
    // A thread or a stream without one is named by its key.
    std::string name;
  };

  explicit TimelineBuilder(HostDraft& draft)
      : draft_(&draft), clock_(&draft.addClock()), encoder_(draft.types()) {}

  // Each is made when it is first asked for. Those that stay empty are left out.
  Group& process(uint64_t pid) { return group(pid, {}); }
  Group& gpu(uint64_t pid, uint64_t device) { return group(pid, device); }
  Lane& lane(Group& group, uint64_t key, TrackKind kind = TrackKind::kSlices);
  [[nodiscard]] std::deque<Group>& groups() { return groups_; }
  [[nodiscard]] std::deque<Lane>& lanes() { return lanes_; }

  // A bad time or duration is repaired, with a note.
  void add(Lane& lane, int64_t startNs, int64_t endNs, const EventHead& head,
           std::span<const RawArg> args);
  // The same for an event whose arguments are packed already.
  void addPacked(Lane& lane, int64_t startNs, int64_t endNs, TypeId type, const uint8_t* payload);
  // One end of an arrow, at the start of its slice.
  void addArrowEnd(Lane& lane, int64_t timeNs, uint64_t arrow, bool isSource);
  // Of all events so far.
  [[nodiscard]] int64_t lastNs() const;

  // `wallClockZeroNs` is the Unix time of the file's time zero.
  void finish(std::optional<int64_t> wallClockZeroNs);
  // After that: each process with a GPU is a rank, whose number `ranks` may give by its pid.
  void divideIntoRanks(const KeyTable& ranks);

 private:
  Group& group(uint64_t pid, std::optional<uint64_t> device);
  // Nothing for an event that is left out, or that has been put on the track "Untimed".
  template <class AddUntimed>
  std::optional<TimeRange> place(Lane& lane, int64_t startNs, int64_t endNs, StringId name,
                                 AddUntimed addUntimed);

  HostDraft* draft_;
  Clock* clock_;
  TypeEncoder encoder_;
  std::optional<int64_t> baseNs_;
  std::deque<Group> groups_;
  std::deque<Lane> lanes_;
  KeyTable groupIndex_;
  KeyTable laneIndex_;
  // For each of the draft's processes.
  std::vector<const Group*> kept_;
};

}  // namespace tracelane
