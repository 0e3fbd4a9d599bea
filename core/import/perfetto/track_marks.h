#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/key_table.h"
#include "core/import/host_draft.h"
#include "core/import/perfetto/trace_clocks.h"

namespace tracelane {

// One of Perfetto's tracks. Its events may come in any order, and before its descriptor, so they
// wait here as marks until the file has ended.
struct MarkedTrack {
  enum class Mark : uint8_t { kBegin, kEnd, kWhole };

  // As a device: the track's process stands for a GPU, as in a converted PyTorch trace.
  static constexpr uint64_t kItsOwnProcess = UINT64_MAX;

  struct Flow {
    uint32_t mark;
    bool terminates;
    uint64_t id;
  };

  // A mark keeps its kind and its clock in the low byte of its duration.
  static Picos pack(Mark kind, ClockIndex clock, uint64_t durationNs) {
    return static_cast<Picos>(std::min(durationNs, uint64_t{1} << 54) << 8 | uint64_t{clock} << 2 |
                              static_cast<uint64_t>(kind));
  }
  static Mark kindOf(const LooseEvent& mark) { return static_cast<Mark>(mark.duration & 3); }
  static ClockTime timeOf(const LooseEvent& mark) {
    return {mark.start, static_cast<ClockIndex>((mark.duration & 0xff) >> 2)};
  }
  static int64_t durationNsOf(const LooseEvent& mark) { return mark.duration >> 8; }

  uint64_t uuid = 0;
  uint64_t parent = 0;
  std::string name;
  // A process has only a pid. Its upper half is its machine.
  std::optional<uint64_t> pid;
  std::optional<uint64_t> tid;
  // It holds the work of this GPU.
  std::optional<uint64_t> device;
  // Siblings with the same key are one track. By default that is their name.
  std::optional<uint64_t> mergeKey;
  bool isAsync = false;

  // Its events are samples, whether or not a descriptor came before them.
  bool holdsSamples = false;
  bool isCounter = false;
  bool isIncremental = false;
  // A thread's CPU time or instructions, which ride on each of its events.
  bool measuresThread = false;
  double multiplier = 1;

  EventBuffer marks;
  // In the order of their marks.
  std::vector<Flow> flows;
  // Those of a GPU packet, for each mark: its id, and one that it waits for.
  std::vector<std::pair<uint64_t, uint64_t>> gpuEventIds;
};

class MarkedTracks {
 public:
  explicit MarkedTracks(HostDraft& draft) : draft_(&draft) {}

  // These make the track when it is first named.
  MarkedTrack& ofUuid(uint64_t uuid);
  MarkedTrack& ofProcess(uint64_t pid);
  MarkedTrack& ofThread(uint64_t pid, uint64_t tid);
  // Null for one that was never named.
  [[nodiscard]] const MarkedTrack* find(uint64_t uuid) const;
  [[nodiscard]] std::deque<MarkedTrack>& all() { return tracks_; }

  void readDescriptor(std::string_view message, uint64_t machine);
  // These also serve the packets of old writers. They give the pid, and the thread's track.
  uint64_t readProcess(std::string_view message, uint64_t machine);
  MarkedTrack& readThread(std::string_view message, uint64_t machine, uint64_t& referenceMicros);

  std::map<uint64_t, std::string> processNames;

 private:
  HostDraft* draft_;
  std::deque<MarkedTrack> tracks_;
  KeyTable byUuid_;
};

}  // namespace tracelane
