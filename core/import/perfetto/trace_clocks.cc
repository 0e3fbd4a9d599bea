#include "core/import/perfetto/trace_clocks.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/ordering.h"
#include "core/base/wire.h"

namespace tracelane {
namespace {

constexpr uint64_t kRealTime = 1;

bool isSequenceClock(uint64_t id) { return id >= 64 && id < 128; }

struct Reading {
  uint64_t id = 0;
  uint64_t timestamp = 0;
  bool isIncremental = false;
  uint64_t unitNs = 1;
};

Reading readClock(std::string_view message) {
  Reading reading;
  for (WireReader fields(message); fields.next();) {
    if (fields->number == 1) reading.id = fields->value;
    if (fields->number == 2) reading.timestamp = fields->value;
    if (fields->number == 3) reading.isIncremental = fields->value != 0;
    if (fields->number == 4) reading.unitNs = std::max<uint64_t>(1, fields->value);
  }
  return reading;
}

}  // namespace

ClockIndex TraceClocks::indexOf(uint64_t clockId) {
  const auto index =
      static_cast<size_t>(std::find(ids_.begin(), ids_.end(), clockId) - ids_.begin());
  if (index == kMostClocks) throw limitExceeded("a trace's clocks", kMostClocks, "clocks");
  if (index == ids_.size()) ids_.push_back(clockId);
  return static_cast<ClockIndex>(index);
}

void TraceClocks::readSnapshot(std::string_view message, SequenceClocks& own) {
  std::vector<Reading> ofSequence;
  std::vector<ClockTime> shared;
  for (WireReader fields(message); fields.next();) {
    if (fields->is(2, WireType::kVarint)) traceClockId_ = fields->value;
    if (!fields->is(1, WireType::kBytes)) continue;
    const Reading reading = readClock(fields->bytes);
    if (isSequenceClock(reading.id)) {
      ofSequence.push_back(reading);
    } else if (shared.size() < kMostClocks) {
      shared.push_back(
          {static_cast<int64_t>(reading.timestamp * reading.unitNs), indexOf(reading.id)});
    }
  }
  for (const Reading& reading : ofSequence) {
    const uint64_t ns = reading.timestamp * reading.unitNs;
    const ClockTime base =
        shared.empty() ? ClockTime{static_cast<int64_t>(ns), indexOf(kBootTime)} : shared[0];
    own[reading.id] = {reading.isIncremental, reading.unitNs, ns,
                       static_cast<uint64_t>(base.ns) - ns, base.clock};
  }
  if (shared.size() > 1) snapshots_.push_back(std::move(shared));
}

std::optional<ClockTime> TraceClocks::timeOf(uint64_t timestamp, uint64_t clockId,
                                             SequenceClocks& own) {
  if (!isSequenceClock(clockId))
    return ClockTime{static_cast<int64_t>(timestamp), indexOf(clockId)};
  const auto found = own.find(clockId);
  if (found == own.end()) return {};
  SequenceClock& clock = found->second;
  clock.lastNs = timestamp * clock.unitNs + (clock.isIncremental ? clock.lastNs : 0);
  return ClockTime{static_cast<int64_t>(clock.lastNs + clock.offsetNs), clock.base};
}

// Each round ties the clocks that share a snapshot with one that is tied already.
void TraceClocks::resolve() {
  const ClockIndex traceClock = indexOf(traceClockId_);
  offsets_.assign(ids_.size(), {});
  offsets_[traceClock] = {{0, 0}};
  for (bool hasGrown = true; hasGrown;) {
    std::vector<std::vector<Offset>> found(ids_.size());
    for (const std::vector<ClockTime>& snapshot : snapshots_) {
      const auto tied = std::find_if(snapshot.begin(), snapshot.end(),
                                     [&](ClockTime time) { return !offsets_[time.clock].empty(); });
      if (tied == snapshot.end()) continue;
      for (const ClockTime time : snapshot) {
        if (offsets_[time.clock].empty())
          found[time.clock].push_back(
              {time.ns, static_cast<uint64_t>(toTraceNs(*tied)) - static_cast<uint64_t>(time.ns)});
      }
    }
    hasGrown = false;
    for (size_t clock = 0; clock < found.size(); ++clock) {
      if (found[clock].empty()) continue;
      sortBy(found[clock], [](const Offset& offset) { return offset.fromNs; });
      offsets_[clock] = std::move(found[clock]);
      hasGrown = true;
    }
  }
}

int64_t TraceClocks::toTraceNs(ClockTime time) const {
  const std::vector<Offset>& offsets = offsets_[time.clock];
  if (offsets.empty()) return time.ns;
  const auto after =
      std::partition_point(offsets.begin() + 1, offsets.end(),
                           [&](const Offset& offset) { return offset.fromNs <= time.ns; });
  return static_cast<int64_t>(static_cast<uint64_t>(time.ns) + after[-1].addedNs);
}

int64_t TraceClocks::wallClockZeroNs() const {
  const auto real =
      static_cast<size_t>(std::find(ids_.begin(), ids_.end(), kRealTime) - ids_.begin());
  // Without a snapshot, a writer may still have counted from 1970. Its times then tell.
  if (real == ids_.size() || offsets_[real].empty()) return 0;
  return static_cast<int64_t>(0 - offsets_[real][0].addedNs);
}

}  // namespace tracelane
