#include "core/xprof/step_categories.h"

#include <map>

#include "core/base/ordering.h"
#include "core/model/account/merged_lanes.h"
#include "core/model/account/time_ledger.h"

namespace tracelane {
namespace {

// What wins where several run at once.
enum Rank : uint8_t {
  kComputeRank,
  kOutputRank,
  kCopyRank,
  kWaitRank,
  kCollectiveRank,
  kLaunchRank,
  kCopyInRank,
  kCompileRank,
  kHostRank,
  kNoRank,
  kRankCount
};

constexpr std::array<category::Category, kRankCount> kCategoryOfRank = {
    category::kDeviceCompute, category::kOutput,      category::kDeviceToDevice,
    category::kInput,         category::kCollectives, category::kKernelLaunch,
    category::kInput,         category::kCompilation, category::kHostCompute,
    category::kOther};

Rank rankOf(Activity activity) {
  switch (activity) {
    case Activity::kNone:
      return kNoRank;
    case Activity::kCompute:
    case Activity::kCopyWait:
      return kComputeRank;
    case Activity::kCopyOut:
      return kOutputRank;
    case Activity::kCopyWithin:
      return kCopyRank;
    case Activity::kInput:
      return kWaitRank;
    case Activity::kCollective:
      return kCollectiveRank;
    case Activity::kLaunch:
      return kLaunchRank;
    case Activity::kCopyIn:
    case Activity::kHostCopyIn:
      return kCopyInRank;
    case Activity::kCompile:
      return kCompileRank;
    default:
      return kHostRank;
  }
}

class RankedLane {
 public:
  RankedLane(RunModel& model, const Track& track)
      : trace_(&model.trace()),
        roles_(&model.roles()),
        host_(&roles_->host(track.host)),
        membership_(&model.membership(track.host)),
        steps_(&model.steps(track.host)),
        cursor_(trace_->types, track),
        onDevice_((*roles_)[track].use == TrackUse::kStream) {}

  bool next(Stretch& stretch) {
    while (cursor_.next()) {
      const Event& event = cursor_.event();
      stretch = {event.start, event.end()};
      stretch.state = onDevice_ ? rankOnDevice(event) : rankOnHost(event, stretch.end);
      if (stretch.state != kNoRank && stretch.end > stretch.start) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] Rank rankOnDevice(const Event& event) const {
    // Work that the file's own grouping leaves out of every step.
    if (steps_->onDevice && steps_->groups.size() > 0 && !membership_->isLinked(event.id))
      return kNoRank;
    const Activity activity = (*roles_)[event].onDevice;
    // XProf does not know this spelling for a copy.
    if (activity == Activity::kCopyIn && means(trace_->name(event), Meaning::kShortCopyToDevice))
      return kComputeRank;
    return rankOf(activity);
  }

  Rank rankOnHost(const Event& event, Picos& end) const {
    const Role& role = (*roles_)[event];
    Activity activity = hostActivityOf(*trace_, role, event);
    if (activity == Activity::kNone) return kNoRank;
    if (host_->hasStreams && role.has(trait::kExecutor)) activity = Activity::kLaunch;
    if (steps_->onDevice || activity == Activity::kXlaOp || activity == Activity::kHostCollective)
      return rankOf(activity);
    const StepIndex step = membership_->step(event.id);
    if (step == kNoStep ||
        !(membership_->isLinked(event.id) || holdsUpStep(*host_, role, activity)))
      return kNoRank;
    end = std::min(end, steps_->steps[step].span.end);
    return rankOf(activity);
  }

  const Trace* trace_;
  const Roles* roles_;
  const HostRole* host_;
  const Membership* membership_;
  const HostSteps* steps_;
  TrackCursor cursor_;
  bool onDevice_;
};

// The markers' spans, unless the host only queues work and runs far ahead of its device.
std::vector<TimeRange> windowsOf(const HostSteps& steps) {
  std::vector<TimeRange> spans;
  std::vector<TimeRange> work;
  std::vector<double> ratios;
  for (const Step& step : steps.steps) {
    const Picos start = std::max(step.span.start, work.empty() ? -kForever : work.back().end);
    spans.push_back(step.span);
    work.push_back({start, std::max(start, step.reach.end)});
    ratios.push_back(toMillis(work.back().duration()) /
                     std::max(1e-9, toMillis(step.span.duration())));
  }
  constexpr double kFarAhead = 1.5;
  return steps.onDevice || median(ratios) < kFarAhead ? spans : work;
}

std::vector<RankedLane> lanesOf(RunModel& model, HostId host) {
  const HostSteps& steps = model.steps(host);
  const bool countsHost = !(steps.onDevice && steps.source == StepSource::kStepLines);
  std::vector<RankedLane> lanes;
  for (const TrackId id : model.roles().host(host).tracks) {
    const Track& track = model.trace().tracks()[id];
    const TrackUse use = model.roles()[track].use;
    if (use == TrackUse::kStream
            ? track.kind != TrackKind::kUntimed
            : countsHost && use == TrackUse::kThread && track.kind == TrackKind::kSlices) {
      lanes.emplace_back(model, track);
    }
  }
  return lanes;
}

std::vector<CategorisedStep> categoriseHost(RunModel& model, HostId host) {
  const HostSteps& steps = model.steps(host);
  if (steps.steps.empty()) return {};
  std::vector<uint32_t> placeOfMark;
  const std::vector<Picos> marks = sortedMarks(windowsOf(steps), placeOfMark);
  TimeLedger<kRankCount> ledger(marks[0], marks);
  for (MergedLanes<RankedLane> lanes(lanesOf(model, host)); !lanes.empty(); lanes.pop()) {
    ledger.add(lanes.front().state, lanes.front().start, lanes.front().end);
  }
  ledger.advanceTo(marks.back());

  std::vector<CategorisedStep> records;
  for (size_t i = 0; i < steps.steps.size(); ++i) {
    CategorisedStep& record = records.emplace_back(CategorisedStep{&steps.steps[i]});
    const auto won = ledger.between(placeOfMark[2 * i], placeOfMark[2 * i + 1]);
    for (size_t rank = 0; rank < kRankCount; ++rank) {
      record.times[kCategoryOfRank[rank]] += won[rank];
      record.duration += won[rank];
    }
  }
  return records;
}

}  // namespace

std::vector<std::vector<CategorisedStep>> categoriseSteps(HostSet& hostSet) {
  const std::vector<SharedStep>& sharedSteps = hostSet.sharedSteps();
  // Three tools ask for it, and each host's takes a pass over its events.
  auto& ofHosts = hostSet.kept<std::map<HostId, std::vector<CategorisedStep>>>();
  for (const HostId host : hostSet.ranks()) {
    if (!ofHosts.contains(host)) ofHosts.emplace(host, categoriseHost(hostSet.model(), host));
  }
  std::vector<std::vector<CategorisedStep>> steps;
  for (const SharedStep& shared : sharedSteps) {
    std::vector<CategorisedStep>& records = steps.emplace_back();
    for (const MeasuredStep& ref : shared.ofHosts)
      records.push_back(ofHosts[ref.step->host][ref.index]);
  }
  return steps;
}

}  // namespace tracelane
