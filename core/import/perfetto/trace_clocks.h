#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace tracelane {

// A place in the list of the clocks that a trace uses.
using ClockIndex = uint8_t;

struct ClockTime {
  int64_t ns = 0;
  ClockIndex clock = 0;
};

// A clock that one sequence defines for itself.
struct SequenceClock {
  bool isIncremental = false;
  uint64_t unitNs = 1;
  uint64_t lastNs = 0;
  // Added to its times, gives those of `base`.
  uint64_t offsetNs = 0;
  ClockIndex base = 0;
};

using SequenceClocks = std::map<uint64_t, SequenceClock>;

// Perfetto's clocks. A snapshot may come after the events that need it, so times stay on their own
// clock until the file has ended.
class TraceClocks {
 public:
  static constexpr uint64_t kMonotonic = 3;
  static constexpr uint64_t kBootTime = 6;
  static constexpr size_t kMostClocks = 32;

  void readSnapshot(std::string_view message, SequenceClocks& own);
  // It advances an incremental clock. Nothing for a sequence's clock that has not been defined.
  std::optional<ClockTime> timeOf(uint64_t timestamp, uint64_t clockId, SequenceClocks& own);

  // After the last snapshot.
  void resolve();
  // On the trace's own clock. A clock that nothing ties to it is taken as it is.
  [[nodiscard]] int64_t toTraceNs(ClockTime time) const;
  // The Unix time at which the trace's clock is zero.
  [[nodiscard]] int64_t wallClockZeroNs() const;

 private:
  // From a reading on, what must be added to it.
  struct Offset {
    int64_t fromNs;
    uint64_t addedNs;
  };

  ClockIndex indexOf(uint64_t clockId);

  uint64_t traceClockId_ = kBootTime;
  std::vector<uint64_t> ids_;
  std::vector<std::vector<ClockTime>> snapshots_;
  // By clock, in the order of their readings.
  std::vector<std::vector<Offset>> offsets_;
};

}  // namespace tracelane
