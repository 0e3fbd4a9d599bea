#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/notes.h"
#include "core/store/arg_value.h"
#include "core/store/cursors.h"
#include "core/store/event_ref.h"
#include "core/store/track.h"

namespace tracelane {

// The names of the formats that code outside their own importers must tell apart.
namespace format {
constexpr std::string_view kXSpace = "xspace";
constexpr std::string_view kLegacyTrace = "trace";
constexpr std::string_view kJson = "json";
constexpr std::string_view kPerfetto = "perfetto";
}  // namespace format

enum class ClockMethod { kNone, kWallClock, kCollectives, kStep, kManual };

// Where a host lies on the shared timeline, and how that is known.
struct HostClock {
  // The trace time of the host's first event.
  Picos offset = 0;
  ClockMethod method = ClockMethod::kNone;
  std::optional<Picos> uncertainty;
};

// One of several files that a process wrote, one after another.
struct Recording {
  // From the host's first event. Ids, such as a launch's, may start again in the next recording.
  TimeRange range;
  std::string file;
  // "prefill" or "decode" where the file's name says so, else empty.
  std::string stage;
};

// One process of a job, usually a rank. It may take several files, or share one with others.
struct Host {
  std::string name;
  std::string file;
  std::string_view format = format::kJson;
  // False for a memory snapshot or a compiled program, which says nothing of where time goes.
  bool hasTimeline = true;
  // What the file holds: a begin and its end count as two.
  uint64_t eventCount = 0;
  Picos duration = 0;
  HostClock clock;
  // Unix time of the first event.
  std::optional<int64_t> wallClockStartNs;
  // The first event's time as the file writes it: a JSON "ts", or a line's timestamp plus an
  // offset.
  double fileStartSeconds = 0;
  // The members of a JSON trace's outer object, such as "deviceProperties".
  std::vector<RawArg> properties;
  std::optional<uint32_t> rank;
  std::optional<uint32_t> worldSize;
  // In time order. Empty for a host of one recording. Nothing is known of the time between them.
  std::vector<Recording> recordings;
};

enum class ProcessKind { kHost, kGpu, kTpu, kOther };

// An XPlane, a legacy Device or a JSON pid. It may have no tracks.
struct Process {
  std::string name;
  // The file's own id for it.
  std::string key;
  ProcessKind kind = ProcessKind::kOther;
  HostId host = 0;
  int64_t sortIndex = 0;
  // An XPlane's own stats.
  std::vector<RawArg> properties;
  // The event metadata of a plane with no lines, such as HLO protos. Their fields are constant, and
  // include the entry's key as the outer argument "id".
  std::vector<TypeId> definitions;
  // They came from files of their own, and hold for every host.
  bool sharesDefinitions = false;
};

struct EventPlace {
  TrackId track;
  uint32_t row;
  uint32_t index;
};

// The one model that all formats are read into.
//
// From an XSpace, an event's name is its display name where it has one, with the full name in the
// argument "long_name". Its metadata's stats are constant arguments, which its own stats override.
// Events with the stat "_a" are on a kAsync track of their line's key. Aggregates are on a kUntimed
// track, with the arguments "num_occurrences" and "total_duration_ps".
class Trace {
 public:
  StringPool strings;
  EventTypes types;
  std::vector<Host> hosts;
  std::vector<Process> processes;
  Notes notes;
  // Where the pages of a trace from the cache are.
  std::shared_ptr<PageSource> pageSource;

  // References stay valid as tracks are added.
  [[nodiscard]] const std::deque<Track>& tracks() const { return tracks_; }
  // The track's process must exist, and its times plus its shift must be trace time.
  TrackId addTrack(Track track, bool hasSeries = false);
  // One more than the highest event id, derived tracks included.
  [[nodiscard]] EventId idCount() const { return idCount_; }

  [[nodiscard]] Picos duration() const;
  // Moves the hosts with all their tracks, then the origin to the earliest of them.
  void setClocks(std::span<const HostClock> clocks);

  // Both take logarithmic time, and throw for an unknown id.
  [[nodiscard]] EventPlace locate(EventId id) const;
  [[nodiscard]] Event event(EventId id) const;

  [[nodiscard]] std::string_view name(const EventRef& event) const {
    return strings[types[event.type].name];
  }
  // `field` is from `types[event.type]`, or null. Look it up once per type in a hot loop.
  [[nodiscard]] ArgValue arg(const Event& event, const ArgField* field) const {
    if (field == nullptr) return {};
    return {rawArg(event, *field), strings};
  }
  [[nodiscard]] RawArg rawArg(const Event& event, const ArgField& field) const {
    return types.read(event.type, field, field.isConstant() ? nullptr : event.payload());
  }
  [[nodiscard]] ArgValue arg(const Event& event, std::string_view key,
                             ArgPlace place = ArgPlace::kArgs) const {
    return arg(event, types[event.type].find(strings.find(key), place));
  }
  [[nodiscard]] ArgValue property(std::span<const RawArg> properties, std::string_view key) const;

 private:
  std::deque<Track> tracks_;
  std::vector<EventId> firstIdOfTrack_;
  EventId idCount_ = 0;
};

}  // namespace tracelane
