// All tracks of a host advance together, a piece of time after another, so that the memory for
// overlaps between them stays bounded however long the trace is.

#include "core/model/account/host_measurements.h"

#include <algorithm>
#include <bit>

#include "core/model/links/link_keys.h"
#include "core/model/roles.h"
#include "core/model/run_model.h"

namespace tracelane {
namespace {

constexpr size_t kEdgesPerPiece = 16'384;

struct Lane {
  Lane(const Trace& trace, const Track& source, bool isStream)
      : track(&source),
        cursor(trace.types, source),
        more(cursor.next()),
        onDevice(isStream),
        scopes(source.rows.size() + 1) {}

  // What the events at one depth inherit.
  struct Scope {
    TallyIndex op = kNoTally;
    bool eager = false;
  };

  const Track* track;
  NestingCursor cursor;
  bool more;
  bool onDevice;
  std::vector<Scope> scopes;
  // Of its ops, or of a stream's work.
  TimeRange extent{kForever, -kForever};
  // A bit for each activity whose end has not been handed on yet.
  uint32_t open = 0;
  std::array<Picos, kActivityCount> openUntil{};
};

class Scanner {
 public:
  Scanner(RunModel& model, HostId host, const TallyObserver* observer)
      : trace_(model.trace()),
        roles_(model.roles()),
        host_(roles_.host(host)),
        membership_(model.membership(host)),
        steps_(model.steps(host)),
        bounds_{trace_.hosts[host].clock.offset,
                trace_.hosts[host].clock.offset + trace_.hosts[host].duration},

        hasTorchOps_((host_.threadTraits & trait::kTorchOp) != 0),
        observer_(observer),
        tallies_(trace_, roles_),
        splitter_(steps_, host_.hasStreams, bounds_.start) {}

  HostMeasurements run() {
    size_t eventCount = 1;
    // Threads come first, so that a launch is known before its kernel.
    for (const TrackUse use : {TrackUse::kThread, TrackUse::kStream}) {
      for (const TrackId id : host_.tracks) {
        const Track& track = trace_.tracks()[id];
        if (roles_[track].use != use) continue;
        if (track.kind == TrackKind::kUntimed) {
          addAggregates(track, use == TrackUse::kStream);
        } else {
          lanes_.emplace_back(trace_, track, use == TrackUse::kStream);
          eventCount += track.eventCount;
        }
      }
    }
    const auto pieces = static_cast<Picos>(eventCount / kEdgesPerPiece + 1);
    const Picos longest = std::min(TimeSplitter::kLongestPiece, bounds_.duration() / pieces + 1);
    auto advanceLane = [this](Lane* lane) { return advance(*lane); };
    auto finishPiece = [this] { endPiece(); };
    Picos length = longest / 256 + 1;
    for (Picos start = bounds_.start; start <= bounds_.end;) {
      piece_ = {start, std::min(start + length, bounds_.end + 1)};
      start = kForever;
      for (Lane& lane : lanes_) start = std::min(start, callOutOfLine(advanceLane, &lane));
      const size_t edges = splitter_.pendingEdges();
      callOutOfLine(finishPiece);
      if (!collectives_.empty()) start = piece_.end;
      if (edges < kEdgesPerPiece) length = std::min(longest, 2 * length);
      if (edges > 4 * kEdgesPerPiece) length = length / 2 + 1;
    }
    splitter_.endPiece({bounds_.end, bounds_.end}, nullptr);
    return result();
  }

 private:
  struct OpenCollective {
    TallyIndex tally;
    TimeRange span;
  };

  void addAggregates(const Track& track, bool onDevice) {
    forEachEvent(trace_.types, track, {}, [&](Event event) {
      const int64_t count = fieldOf(trace_, event, Field::kOccurrences).integer().value_or(0);
      const Picos time = fieldOf(trace_, event, Field::kTotalPicos).integer().value_or(0);
      if (count <= 0 || count > INT32_MAX || time < 0 || time > kMaxSpan) return;
      event.duration = time / count;
      tallies_.add(tallies_.indexOf(event, {.onDevice = onDevice}), event, count, time);
    });
  }

  // Takes the lane's events of this piece. Gives the next time at which it has anything to say.
  Picos advance(Lane& lane) {
    for (; lane.more && lane.cursor.event().start < piece_.end; lane.more = lane.cursor.next()) {
      visit(lane);
    }
    Picos next = lane.more ? lane.cursor.event().start : kForever;
    for (uint32_t bits = lane.open; bits != 0; bits &= bits - 1) {
      const auto activity = static_cast<size_t>(std::countr_zero(bits));
      if (lane.openUntil[activity] < piece_.end) {
        addEdge(lane.openUntil[activity], activity, false);
        lane.open &= ~(1U << activity);
      } else {
        next = std::min(next, lane.openUntil[activity]);
      }
      if (!runs_[activity].empty()) splitter_.addRun(runs_[activity]);
    }
    return next;
  }

  void visit(Lane& lane) {
    const Event& event = lane.cursor.event();
    const Role& role = roles_[event];
    const size_t depth = lane.cursor.depth();
    const Lane::Scope outer = lane.scopes[depth];
    Lane::Scope& inner = lane.scopes[depth + 1];
    inner = outer;
    if (role.has(trait::kNotWork | trait::kMemory)) return;

    TallyContext context{.onDevice = lane.onDevice};
    if (hasTorchOps_) {
      if (role.has(trait::kCorrelated)) {
        const uint64_t key = launchKey(trace_, event, role);
        if (lane.onDevice) context.owner = opOfLaunch_.find(key);
        if (!lane.onDevice && outer.op != kNoTally) opOfLaunch_.add(key, outer.op);
      }
      if (role.has(trait::kTorchOp)) context.owner = outer.op;
    }
    context.eager = outer.eager && role.has(trait::kTensorFlowOp);
    if (role.has(trait::kEagerCall))
      inner.eager = fieldOf(trace_, event, Field::kIsFunction).integer() == 0;

    const TallyIndex index = tallies_.indexOf(event, context);
    tallies_.add(index, event, 1, event.duration);
    if (observer_ != nullptr) (*observer_)(*lane.track, event, index);
    // A kernel that lies inside another on its stream only overlaps it.
    const bool nests = role.has(trait::kAnyOp) && !(lane.onDevice && role.has(trait::kCorrelated));
    if (nests) {
      if (outer.op != kNoTally) tallies_.all[outer.op].self -= event.duration;
      inner.op = index;
    }
    if (nests || lane.onDevice) {
      lane.extent = {std::min(lane.extent.start, event.start),
                     std::max(lane.extent.end, event.end())};
    }

    const Activity activity = tallies_.all[index].activity;
    if (activity == Activity::kNone || event.duration == 0) return;
    if (!lane.onDevice) {
      coverHostTime(lane, event, role, activity);
      return;
    }
    if (activity == Activity::kCollective)
      collectives_.push_back({index, {event.start, event.end()}});
    const bool leftOut =
        steps_.onDevice && steps_.groups.size() > 0 && !membership_.isLinked(event.id);
    cover(lane, leftOut ? Activity::kCopyWithin : activity, event.start, event.end());
  }

  void coverHostTime(Lane& lane, const Event& event, const Role& role, Activity activity) {
    if (lane.track->kind != TrackKind::kSlices) return;
    if (host_.hasStreams && role.has(trait::kExecutor)) activity = Activity::kLaunch;
    Picos end = event.end();
    // These two count wherever they run, between steps too.
    const bool always = activity == Activity::kXlaOp || activity == Activity::kHostCollective;
    if (!steps_.steps.empty() && !steps_.onDevice && !always) {
      const StepIndex step = membership_.step(event.id);
      if (step == kNoStep ||
          !(membership_.isLinked(event.id) || holdsUpStep(host_, role, activity)))
        return;
      end = std::min(end, steps_.steps[step].span.end);
    }
    if (end > event.start) cover(lane, activity, event.start, end);
  }

  void cover(Lane& lane, Activity kind, Picos start, Picos end) {
    const auto activity = static_cast<size_t>(kind);
    Picos& until = lane.openUntil[activity];
    if ((lane.open >> activity & 1) != 0) {
      if (start <= until) {
        until = std::max(until, end);
        return;
      }
      addEdge(until, activity, false);
    }
    addEdge(start, activity, true);
    lane.open |= 1U << activity;
    until = end;
  }

  void addEdge(Picos time, size_t activity, bool starts) {
    runs_[activity].push_back(TimeSplitter::edge(std::max<Picos>(0, time - piece_.start),
                                                 static_cast<Activity>(activity), starts));
  }

  void endPiece() {
    computing_.clear();
    splitter_.endPiece({piece_.start, std::min(piece_.end, bounds_.end)},
                       collectives_.empty() ? nullptr : &computing_);
    for (const OpenCollective& collective : collectives_) {
      const TimeRange span = collective.span;
      auto at = std::partition_point(computing_.begin(), computing_.end(),
                                     [&](TimeRange range) { return range.end <= span.start; });
      for (; at != computing_.end() && at->start < span.end; ++at) {
        tallies_.all[collective.tally].hidden +=
            std::min(at->end, span.end) - std::max(at->start, span.start);
      }
    }
    std::erase_if(collectives_, [&](const OpenCollective& c) { return c.span.end <= piece_.end; });
  }

  HostMeasurements result() {
    HostMeasurements measurements{.tallies = std::move(tallies_.all),
                                  .steps = splitter_.takeSteps(),
                                  .communicationBefore = splitter_.takeCommunicationBefore(),
                                  .whole = splitter_.total()};
    measurements.tallies.shrink_to_fit();
    for (const TimeRange gap : splitter_.gaps()) {
      measurements.deviceGaps.push_back({gap.start - bounds_.start, gap.end - bounds_.start});
    }
    KeyTable deviceIndex;
    std::vector<TimeRange> devices;
    for (const Lane& lane : lanes_) {
      if (lane.extent.start > lane.extent.end) continue;
      if (!lane.onDevice) {
        measurements.threadSpans += lane.extent.duration();
        continue;
      }
      const uint32_t index = deviceIndex.indexOf(lane.track->process);
      if (index == devices.size()) devices.push_back(lane.extent);
      devices[index] = {std::min(devices[index].start, lane.extent.start),
                        std::max(devices[index].end, lane.extent.end)};
    }
    for (const TimeRange extent : devices) measurements.deviceSpans += extent.duration();
    measurements.activeDevices = devices.size();
    return measurements;
  }

  const Trace& trace_;
  const Roles& roles_;
  const HostRole& host_;
  const Membership& membership_;
  const HostSteps& steps_;
  TimeRange bounds_;

  bool hasTorchOps_;

  const TallyObserver* observer_;
  Tallies tallies_;
  TimeSplitter splitter_;
  KeyTable opOfLaunch_;
  std::vector<Lane> lanes_;
  TimeRange piece_;
  std::array<std::vector<TimeSplitter::Edge>, kActivityCount> runs_;
  std::vector<OpenCollective> collectives_;
  std::vector<TimeRange> computing_;
};

}  // namespace

HostMeasurements measureHost(RunModel& model, HostId host) {
  return Scanner(model, host, nullptr).run();
}

void replayTallies(RunModel& model, HostId host, const TallyObserver& observer) {
  Scanner(model, host, &observer).run();
}

}  // namespace tracelane
