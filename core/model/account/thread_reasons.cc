#include "core/model/account/thread_reasons.h"

#include <algorithm>

namespace tracelane {
namespace {

using namespace reason;

// An op or a frame that takes this long with nothing inside it does work of its own.
constexpr Picos kLongestDispatch = kPicosPerMilli;
// Launching a large graph takes milliseconds. A launch that takes longer loads or compiles.
constexpr Picos kLongestLaunch = 20 * kPicosPerMilli;

}  // namespace

Reason reasonOnDevice(Activity activity) {
  switch (activity) {
    case Activity::kCompute:
      return kCompute;
    case Activity::kCollective:
      return kCollective;
    case Activity::kCopyIn:
      return kCopyIn;
    case Activity::kCopyOut:
      return kCopyOut;
    case Activity::kCopyWithin:
      return kCopyWithin;
    case Activity::kCopyWait:
      return kCopyWait;
    default:
      return kUnrecorded;
  }
}

ThreadReasons::ThreadReasons(const LaneSources& sources, const Track& track)
    : sources_(&sources),
      host_(&sources.roles.host(track.host)),
      isHome_(sources.steps.isHome(track.id)) {
  const std::vector<TrackId>& launchers = sources.tallies.launchers;
  // A writer may record the launches of a thread of ops on a track of their own.
  const bool runsBackward = (sources.roles[track].traits & trait::kOtherFlow) != 0;
  feedsDevice_ = launchers.empty() || runsBackward ||
                 std::binary_search(launchers.begin(), launchers.end(), track.id);
}

// Whether the steps wait for it, as they do not for a thread that prefetches, logs or polls.
bool ThreadReasons::counts(const Event& event, const Role& role, Activity activity) const {
  if (activity == Activity::kXlaOp || activity == Activity::kHostCollective) return true;
  const bool isPlainCode = activity == Activity::kHostOther || activity == Activity::kWait;
  const HostSteps& steps = sources_->steps;
  if (steps.steps.empty() || steps.onDevice) {
    return feedsDevice_ || activity == Activity::kCompile || role.has(trait::kGetNext);
  }
  if (sources_->membership.isLinked(event.id)) return true;
  // The training loop's own frame lies around all steps, and says nothing of any.
  if (isHome_) return !isPlainCode || host_->hasStreams;
  if (isPlainCode || !holdsUpStep(*host_, role, activity)) return false;
  return feedsDevice_ || activity == Activity::kCompile || activity == Activity::kInput;
}

Reason ThreadReasons::reasonOfCall(const Event& event, const Role& role) const {
  if (event.duration <= kLongestPromptCall || !role.has(trait::kCorrelated)) return kLaunch;
  if (role.has(trait::kCopyCall)) {
    const bool copiesIn =
        sources_->tallies.copyOfCall.find(event.id) == static_cast<uint32_t>(Activity::kCopyIn);
    return copiesIn ? kCopyIn : kBlockingCopy;
  }
  if (event.duration > kLongestLaunch) return kRuntimeCall;
  return means(sources_->trace.name(event), Meaning::kAllocationCall) ? kRuntimeCall : kLaunch;
}

OpenEvent ThreadReasons::open(const Event& event, const OpenEvent* around) const {
  const Role& role = sources_->roles[event];
  const Reason outer = around == nullptr ? kUnrecorded : around->reason;
  const auto as = [&](Reason own, bool decides = false) {
    return OpenEvent{event.end(), own, own, decides};
  };
  if (around != nullptr && around->decides) return as(outer, true);
  Activity activity = hostActivityOf(sources_->trace, role, event);
  if (host_->hasStreams && role.has(trait::kExecutor)) activity = Activity::kLaunch;
  if (activity == Activity::kNone || !counts(event, role, activity)) return as(outer);

  switch (activity) {
    case Activity::kCompile:
      return as(kCompilation, true);
    case Activity::kInput:
      return as(kLoader, true);
    case Activity::kHostCopyIn:
      return as(kCopyIn, true);
    case Activity::kHostCollective:
      return as(kHostCollective, true);
    case Activity::kXlaOp:
      return as(host_->hasStreams ? kHostCompute : kCompute);
    case Activity::kWait:
      return as(outer == kSync ? kSync : kSleep);
    default:
      break;
  }
  if (!host_->hasStreams) {
    if (activity == Activity::kLaunch || activity == Activity::kSync)
      return as(activity == Activity::kLaunch ? kLaunch : kHostCode);
    return as(activity == Activity::kOp || outer == kHostCompute ? kHostCompute : kHostCode);
  }
  if (activity == Activity::kSync)
    return as(role.has(trait::kCopyCall) && reasonOfCall(event, role) != kLaunch
                  ? reasonOfCall(event, role)
                  : kSync);
  if (activity == Activity::kLaunch) {
    const Reason call = reasonOfCall(event, role);
    return as(call == kLaunch && outer == kSync ? kSync : call);
  }
  if (outer == kSync) return as(kSync);
  // The scopes of a thread that only launches, beside the program's own, are its runtime's.
  const bool isRuntime = !isHome_ && !sources_->steps.steps.empty() &&
                         !role.has(trait::kAnnotation | trait::kPythonFrame);
  OpenEvent opened =
      as(activity == Activity::kOp || outer == kLaunch || isRuntime ? kLaunch : kBetweenOps);
  if (event.duration > kLongestDispatch && (host_->threadTraits & trait::kCorrelated) != 0) {
    if (activity != Activity::kOp && !isRuntime) opened.asLeaf = kBetweenOps;
    if (role.has(trait::kTorchOp) && !means(sources_->trace.name(event), Meaning::kAllocationCall))
      opened.asLeaf = kHostOp;
  }
  return opened;
}

}  // namespace tracelane
