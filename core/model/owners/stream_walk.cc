#include "core/model/owners/stream_walk.h"

#include <algorithm>
#include <tuple>

#include "core/base/ordering.h"
#include "core/dialects/owner_names.h"
#include "core/model/links/link_keys.h"

namespace tracelane {

StreamWalk::StreamWalk(const OwnerSources& sources, const HostLaunches& launches,
                       const HostTallies& tallies, const HostSteps& steps,
                       std::vector<const Capture*> captures)
    : from_(sources),
      launches_(&launches),
      tallies_(&tallies),
      steps_(&steps),
      hasCaptures_(!captures.empty()),
      replays_(*sources.sites, std::move(captures)),
      stream_(tallies.streamActivities.begin()) {}

StreamWalk::KernelName StreamWalk::readName(StringId name) {
  const uint32_t index = nameIndex_.indexOf(name);
  if (index == names_.size()) {
    const std::string_view text = from_.trace->strings[name];
    names_.push_back({familyOfKernelName(text), means(text, Meaning::kTensorCoreKernel)});
  }
  return names_[index];
}

void StreamWalk::settle(DeviceWork& piece, const Launch& launch) {
  piece.opEvent = launch.op;
  piece.site = launch.site;
  const Site& site = (*from_.sites)[piece.site];
  if (piece.family != KernelFamily::kCollective && piece.family != KernelFamily::kCopy) {
    // A local kernel may run inside a collective's op.
    const bool isLocal = site.family == KernelFamily::kCollective;
    piece.family =
        familyOfKernel(readName(piece.name).family, isLocal ? KernelFamily::kOther : site.family);
  }
  if (site.cost == kNoCost) return;
  if (launch.costedOp != kNoEvent) {
    const uint32_t counted = countedCalls_.size();
    const uint64_t call = pairKey(piece.isReplayed ? piece.launch : kNoEvent, launch.costedOp);
    piece.leadsCall = countedCalls_.indexOf(call) == counted;
    return;
  }
  if (leadingKernels_.slot(piece.site) == nullptr) leadingKernels_.add(piece.site, piece.name);
  piece.leadsCall = leadingKernels_.find(piece.site) == piece.name;
}

SiteIndex StreamWalk::siteInArguments(const Event& kernel, SiteIndex around) {
  const GraphKernel described = readGraphKernel(*from_.trace, kernel);
  if (described.modules.empty() && described.label.empty()) return around;
  Sites& sites = *from_.sites;
  StringPool& strings = from_.trace->strings;
  Site site = sites[around];
  for (const std::string_view module : described.modules)
    site.module = sites.modules.child(site.module, strings.intern(module), true);
  if (!described.label.empty()) {
    site.op = site.call = strings.intern(described.label);
    site.shapes = kEmptyString;
    if (described.modules.empty()) site.module = sites.modules.child(site.module, site.op);
  }
  return sites.indexOf(site);
}

void StreamWalk::visit(const Track& track, Activity activity) {
  const Trace& trace = *from_.trace;
  const Event& event = cursor_->event();
  const Role& role = (*from_.roles)[event];
  const auto place = static_cast<uint32_t>(work.size());
  from_.cells->edit(event.id) = kWorkCell | place;
  // A kernel that lies inside another on its stream only overlaps it.
  if (role.has(trait::kAnyOp) && !role.has(trait::kCorrelated)) {
    const uint32_t outer = std::exchange(outer_[cursor_->depth() + 1], place);
    if (outer != KeyTable::kAbsent) {
      Picos& time = work.edit(outer).time;
      time -= std::min(time, event.duration);
    }
  }
  DeviceWork piece{.time = event.duration,
                   .id = event.id,
                   .step = from_.membership->step(event.id),
                   .name = trace.types.name(event.type)};
  if (activity != Activity::kCompute)
    piece.family =
        activity == Activity::kCollective ? KernelFamily::kCollective : KernelFamily::kCopy;
  piece.isKernel = role.has(trait::kKernel);
  piece.usesTensorCores = readName(piece.name).usesTensorCores;

  const uint32_t at = role.has(trait::kCorrelated)
                          ? launches_->index.find(launchKey(trace, track, event, role))
                          : KeyTable::kAbsent;
  Launch launch = at == KeyTable::kAbsent ? Launch() : launches_->all[at];
  piece.launch = launch.call;
  piece.isReplayed = launch.replaysGraph;
  if (launch.call != kNoEvent) {
    const uint32_t recording = recordingAt(trace.hosts[from_.host], event.start);
    Picos& first = firstLaunched_.try_emplace(recording, event.start).first->second;
    first = std::min(first, event.start);
  }
  Sites& sites = *from_.sites;
  if (role.has(trait::kHloOp | trait::kNamesOp | trait::kTensorFlowOp)) {
    launch.site =
        sites.indexOf(sites.ofNamedOp(event, from_.host, *from_.origins, Site(sites[launch.site])));
    launch.costedOp = kNoEvent;
  } else if (piece.isReplayed || at == KeyTable::kAbsent) {
    const SiteIndex around = std::exchange(launch.site, siteInArguments(event, launch.site));
    if (launch.site != around) launch.op = kNoEvent;
    if (piece.isReplayed && hasCaptures_) {
      replayed_.push_back({launch.call, graphNodeOf(trace, event), event.start, place});
    }
  }
  settle(piece, launch);
  work.push(piece);
}

// A device that lags its host starts the recording on work of steps that the profile does not have.
void StreamWalk::dropEarlierWork() {
  for (size_t place = 0; place < work.size(); ++place) {
    const DeviceWork piece = work[place];
    if (piece.launch != kNoEvent || from_.membership->isLinked(piece.id) || steps_->onDevice)
      continue;
    const Picos start = from_.trace->event(piece.id).start;
    const auto first = firstLaunched_.find(recordingAt(from_.trace->hosts[from_.host], start));
    if (first != firstLaunched_.end() && start < first->second) work.edit(place).step = kNoStep;
  }
}

void StreamWalk::nameReplay(std::span<const Replayed> pieces) {
  std::vector<ReplayedWork> replay;
  for (const Replayed& piece : pieces) {
    const StringId name = work[piece.place].name;
    replay.push_back({name, work[piece.place].isKernel, readName(name).family});
  }
  const StepIndex step = work[pieces[0].place].step;
  const std::vector<Launch>& captured =
      replays_.launchesOf(replay, step == kNoStep ? std::nullopt : steps_->steps[step].size.tokens);
  Sites& sites = *from_.sites;
  for (size_t i = 0; i < captured.size(); ++i) {
    if (captured[i].call == kNoEvent) continue;
    DeviceWork piece = work[pieces[i].place];
    // A capture without stacks knows less of these than the replay does.
    Site site = sites[captured[i].site];
    if (site.module == kNoPath) site.module = sites[piece.site].module;
    if (site.source == kNoPath) site.source = sites[piece.site].source;
    Launch launch = captured[i];
    launch.site = sites.indexOf(site);
    settle(piece, launch);
    work.edit(pieces[i].place) = piece;
  }
}

void StreamWalk::run() {
  for (; stream_ != tallies_->streamActivities.end(); ++stream_, cursor_.reset()) {
    const Track& track = from_.trace->tracks()[stream_->first];
    if (!cursor_) {
      cursor_.emplace(from_.trace->types, track);
      outer_.assign(track.rows.size() + 1, KeyTable::kAbsent);
    }
    repeatWithPauses([&] {
      if (!cursor_->next()) return false;
      outer_[cursor_->depth() + 1] = outer_[cursor_->depth()];
      const Activity activity = stream_->second[cursor_->event().id - track.firstIdOfRow[0]];
      if (activity != Activity::kNone) visit(track, activity);
      return true;
    });
  }
  if (nextReplayed_ == 0) {
    if (!firstLaunched_.empty()) dropEarlierWork();
    sortWith(replayed_, [](const Replayed& a, const Replayed& b) {
      return std::tie(a.launch, a.node, a.start) < std::tie(b.launch, b.node, b.start);
    });
  }
  while (nextReplayed_ < replayed_.size()) {
    const size_t first = nextReplayed_;
    while (nextReplayed_ < replayed_.size() &&
           replayed_[nextReplayed_].launch == replayed_[first].launch)
      ++nextReplayed_;
    nameReplay(std::span(replayed_).subspan(first, nextReplayed_ - first));
    pauseIfDue();
  }
}

}  // namespace tracelane
