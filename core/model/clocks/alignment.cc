// A collective ends at nearly the same moment on all its members. Each host has a sequence of ends
// for each kind of collective, and two sequences match where the intervals between their ends
// agree. That needs no common first event, and survives any skew.
//
// It runs as a load ends, so it reads only the events' types, and steps only to settle a tie.

#include "core/model/clocks/alignment.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of each row. More would hardly sharpen the estimate, and would take in more of the clocks' drift.
constexpr size_t kMostCollectives = 512;
// Fewer give no spread.
constexpr size_t kEndsForSpread = 3;
struct Sequence {
  uint64_t key = 0;
  HostId host = 0;
  bool onDevice = false;
  std::vector<TimeRange> spans;
};

struct Match {
  // To be added to the host's clock to meet the reference's.
  Picos shift;
  Picos uncertainty;
};

// For each type, whether its name could be that of a collective.
std::vector<uint8_t> findCandidateTypes(const Trace& trace) {
  enum : uint8_t { kUnread, kNo, kYes };
  std::vector<uint8_t> ofNames(trace.strings.size(), kUnread);
  std::vector<uint8_t> ofTypes(trace.types.size());
  for (TypeId type = 0; type < ofTypes.size(); ++type) {
    uint8_t& verdict = ofNames[trace.types.name(type)];
    if (verdict == kUnread) {
      verdict = mayNameCollective(trace.strings[trace.types.name(type)]) ? kYes : kNo;
    }
    ofTypes[type] = verdict == kYes ? 1 : 0;
  }
  return ofTypes;
}

class SequenceReader {
 public:
  explicit SequenceReader(const Trace& trace)
      : trace_(trace), classifier_(trace), candidates_(findCandidateTypes(trace)) {}

  // Longest first.
  std::vector<Sequence> read() && {
    if (std::find(candidates_.begin(), candidates_.end(), 1) == candidates_.end()) return {};
    for (const Track& track : trace_.tracks()) {
      const TrackUse use = useOf(trace_, track);
      if (track.kind != TrackKind::kSlices) continue;
      if (use == TrackUse::kThread || use == TrackUse::kStream) {
        for (uint32_t row = 0; row < track.rows.size(); ++row) {
          readRow(track, row, use == TrackUse::kStream);
        }
      }
    }
    for (Sequence& sequence : sequences_) {
      sortBy(sequence.spans, [](TimeRange span) { return span.end; });
    }
    sortBy(sequences_, [](const Sequence& s) { return -std::ssize(s.spans); });
    sortBy(sequences_, [](const Sequence& s) { return !s.onDevice; });
    return std::move(sequences_);
  }

 private:
  void readRow(const Track& track, uint32_t row, bool onDevice) {
    forFirstOfTypes(
        trace_, track, row, kMostCollectives, [&](TypeId type) { return candidates_[type] != 0; },
        [&](const Event& event) { add(track, event, onDevice); });
  }

  void add(const Track& track, const Event& event, bool onDevice) {
    const uint32_t kind = kindIndex_.indexOf(uint64_t{event.type} * 2 + (onDevice ? 1 : 0));
    if (kind == kinds_.size()) kinds_.push_back(kindOf(event, onDevice));
    if (kinds_[kind] == 0) return;
    const uint64_t key =
        mixHash(kinds_[kind], hashBytes(fieldOf(trace_, event, Field::kGroupName).toString()));
    // Each of a host's devices runs its own copy of a collective. The first device speaks for all.
    const uint64_t place = mixHash(key, track.host);
    if (processes_.slot(place) == nullptr) processes_.add(place, track.process);
    if (processes_.find(place) != track.process) return;
    Sequence& sequence = itemFor(place, sequenceIndex_, sequences_);
    sequence.key = key;
    sequence.host = track.host;
    sequence.onDevice = onDevice;
    sequence.spans.push_back({event.start, event.end()});
  }

  // 0 for an event whose end says nothing about the other hosts.
  [[nodiscard]] uint64_t kindOf(const Event& event, bool onDevice) {
    const std::string name = nameStem(trace_.name(event));
    const Role role = classifier_.classify(event);
    const Activity activity = onDevice ? classifier_.onDevice(role, event) : role.onHost;
    if (activity != Activity::kCollective && activity != Activity::kHostCollective) return 0;
    if (means(name, Meaning::kOneWayCollective)) return 0;
    return mixHash(hashBytes(name), onDevice ? 1 : 2) | 1;
  }

  const Trace& trace_;
  Classifier classifier_;
  std::vector<uint8_t> candidates_;
  KeyTable kindIndex_;
  std::vector<uint64_t> kinds_;
  KeyTable processes_;
  KeyTable sequenceIndex_;
  std::vector<Sequence> sequences_;
};

// The pairs of two sequences when one begins `lag` collectives later than the other.
struct Pairing {
  Pairing(const Sequence& reference, const Sequence& own, int lag)
      : theirs(reference.spans.data() + std::max(lag, 0)),
        ours(own.spans.data() + std::max(-lag, 0)),
        count(std::min(reference.spans.size() - std::max(lag, 0),
                       own.spans.size() - std::max(-lag, 0))) {}

  [[nodiscard]] Picos shift(size_t i) const { return theirs[i].end - ours[i].end; }
  // How far the intervals between ends disagree. The square root keeps one stall from deciding.
  [[nodiscard]] double roughness() const {
    constexpr size_t kEndsCompared = 48;
    const size_t ends = std::min(count, kEndsCompared);
    double sum = 0;
    for (size_t i = 1; i < ends; ++i) sum += std::sqrt(toMicros(std::abs(shift(i) - shift(i - 1))));
    return sum / static_cast<double>(std::max<size_t>(1, ends - 1));
  }

  const TimeRange* theirs;
  const TimeRange* ours;
  size_t count;
};

// The shift that the program's own step numbers suggest, or else none.
Picos shiftBySteps(RunModel& model, HostId reference, HostId host) {
  const std::vector<Step>& theirs = model.markedSteps(reference).steps;
  KeyTable byName;
  for (size_t i = theirs.size(); i-- > 0;) byName.add(hashBytes(theirs[i].name), i);
  std::vector<double> shifts;
  for (const Step& step : model.markedSteps(host).steps) {
    const uint32_t at = byName.find(hashBytes(step.name));
    if (at == KeyTable::kAbsent || step.inferred) continue;
    shifts.push_back(static_cast<double>(theirs[at].span.start - step.span.start));
  }
  return std::llround(median(shifts));
}

Pairing bestPairing(RunModel& model, const Sequence& reference, const Sequence& own) {
  const auto theirCount = static_cast<int>(reference.spans.size());
  const auto ourCount = static_cast<int>(own.spans.size());
  const int shorter = std::min(theirCount, ourCount);
  const int overlap = std::min(shorter, std::max<int>(kEndsForSpread, shorter / 2));
  std::vector<Pairing> pairings;
  std::vector<double> roughness;
  for (int lag = overlap - ourCount; lag <= theirCount - overlap; ++lag) {
    roughness.push_back(pairings.emplace_back(reference, own, lag).roughness());
  }
  // A loop as regular as a metronome fits itself at every lag.
  const double asGood = 1.5 * *std::min_element(roughness.begin(), roughness.end()) + 1;
  size_t at = 0;
  std::erase_if(pairings, [&](const Pairing&) { return roughness[at++] > asGood; });
  if (pairings.size() == 1) return pairings[0];
  const Picos expected = shiftBySteps(model, reference.host, own.host);
  return *std::min_element(
      pairings.begin(), pairings.end(), [&](const Pairing& a, const Pairing& b) {
        return std::abs(a.shift(0) - expected) < std::abs(b.shift(0) - expected);
      });
}

std::optional<Match> match(const Pairing& pairing) {
  std::vector<double> shifts;
  std::vector<double> durations;
  for (size_t i = 0; i < pairing.count; ++i) {
    shifts.push_back(static_cast<double>(pairing.shift(i)));
    durations.push_back(
        static_cast<double>(std::min(pairing.theirs[i].duration(), pairing.ours[i].duration())));
  }
  const Picos shift = std::llround(median(shifts));
  // All that is sure of one or two is that their members were in them at the same time.
  if (pairing.count < kEndsForSpread) return Match{shift, std::llround(median(durations))};
  const double spread = robustSpread(shifts);
  const double interval =
      static_cast<double>(pairing.ours[pairing.count - 1].end - pairing.ours[0].end) /
      static_cast<double>(pairing.count - 1);
  constexpr double kMostSpreadOfInterval = 0.05;
  if (spread > std::max(median(durations) / 4, kMostSpreadOfInterval * interval)) return {};
  return Match{shift, std::llround(spread)};
}

}  // namespace

Clocks currentClocks(const Trace& trace) {
  Clocks clocks;
  for (const Host& host : trace.hosts) clocks.push_back(host.clock);
  return clocks;
}

std::optional<Clocks> clocksByCollectives(RunModel& model) {
  const Trace& trace = model.trace();
  if (trace.hosts.size() < 2) return {};
  const std::vector<Sequence> sequences = SequenceReader(trace).read();
  Clocks clocks = currentClocks(trace);
  // Relative to the first host of each group that shares collectives.
  std::vector<std::optional<Match>> placed(clocks.size());
  std::vector<HostId> queue;
  bool any = false;
  for (HostId first = 0; first < clocks.size(); ++first) {
    if (placed[first]) continue;
    placed[first] = Match{0, 0};
    queue = {first};
    for (size_t next = 0; next < queue.size(); ++next) {
      const Match base = *placed[queue[next]];
      for (const Sequence& reference : sequences) {
        if (reference.host != queue[next]) continue;
        for (const Sequence& own : sequences) {
          if (own.key != reference.key || placed[own.host]) continue;
          const std::optional<Match> found = match(bestPairing(model, reference, own));
          if (!found) continue;
          placed[own.host] = {base.shift + found->shift, base.uncertainty + found->uncertainty};
          queue.push_back(own.host);
        }
      }
    }
    if (queue.size() == 1) continue;
    any = true;
    for (const HostId host : queue) {
      const auto [shift, uncertainty] = *placed[host];
      // A clock that the collectives cannot fault is left as it is.
      const Picos offset = clocks[host].offset + (std::abs(shift) > uncertainty ? shift : 0);
      clocks[host] = {offset, ClockMethod::kCollectives, uncertainty};
    }
  }
  return any ? std::optional(clocks) : std::nullopt;
}

Clocks clocksByStep(RunModel& model, std::string_view step) {
  Clocks clocks = currentClocks(model.trace());

  std::optional<Picos> start;
  for (HostId host = 0; host < clocks.size(); ++host) {
    for (const Step& own : model.markedSteps(host).steps) {
      if (!own.isCalled(step)) continue;
      if (!start) start = own.span.start;
      clocks[host] = {clocks[host].offset + *start - own.span.start, ClockMethod::kStep};
      break;
    }
  }
  if (!start) throw invalidArgument(sentence("No host has a step {}.", {quotedName(step)}));
  return clocks;
}

}  // namespace tracelane
