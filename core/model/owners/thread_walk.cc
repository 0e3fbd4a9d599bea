#include "core/model/owners/thread_walk.h"

#include <algorithm>

#include "core/dialects/owner_names.h"
#include "core/model/links/link_keys.h"

namespace tracelane {
namespace {

void assignKey(KeyTable& table, uint64_t key, uint32_t value) {
  if (uint32_t* slot = table.slot(key)) {
    *slot = value;
  } else {
    table.add(key, value);
  }
}

}  // namespace

ThreadWalk::ThreadWalk(const OwnerSources& sources)
    : from_(sources), uses_(sources.trace->types.size()) {
  constexpr Traits kWorks = trait::kAnyOp | trait::kAnnotation | trait::kModuleCall |
                            trait::kAnyMarker | trait::kCorrelated;
  for (const TrackId id : from_.roles->host(from_.host).tracks) {
    const Track& track = from_.trace->tracks()[id];
    const TrackRole& role = (*from_.roles)[track];
    if (role.use != TrackUse::kThread || track.kind != TrackKind::kSlices) continue;
    threads_.push_back({&track, NestingCursor(from_.trace->types, track),
                        std::vector<Scope>(track.rows.size() + 1), (role.traits & kWorks) != 0});
    enqueue(static_cast<uint32_t>(threads_.size() - 1));
  }
  const size_t mostLaunches = from_.roles->host(from_.host).mostLaunches;
  launches.index = KeyTable(mostLaunches);
  launches.all.reserve(mostLaunches);
}

ThreadWalk::TypeUse ThreadWalk::readType(const Event& event) {
  Trace& trace = *from_.trace;
  const Role& role = (*from_.roles)[event];
  const Name name(trace.name(event));
  TypeUse use{.kind = TypeUse::kNone, .name = trace.types.name(event.type)};
  if (role.has(trait::kAnyMarker | trait::kNotWork | trait::kMemory)) return use;
  if (role.has(trait::kCorrelated)) {
    use.replaysGraph = name.means(Meaning::kGraphLaunchCall);
    use.queuesWork = role.has(trait::kLaunchesKernel | trait::kCopyCall) || isFillCall(name.text());
  } else if (role.has(trait::kModuleCall)) {
    use = {.kind = TypeUse::kModule, .name = trace.strings.intern(moduleOfFrame(name.text()))};
  } else if (role.has(trait::kPythonFrame)) {
    use.name = trace.strings.intern(ownCodeOfFrame(name.text()));
    if (use.name != kEmptyString) use.kind = TypeUse::kOwnCode;
  } else if (name.means(Meaning::kGraphCapture)) {
    use.kind = TypeUse::kCapture;
  } else if (name.means(Meaning::kWrapsFunction)) {
    return use;
  } else if (role.has(trait::kAnnotation) ||
             (role.has(trait::kOptimizer) && role.has(trait::kTorchOp))) {
    use.kind = TypeUse::kScope;
  } else if (role.has(trait::kTorchOp)) {
    use.kind = TypeUse::kTorchOp;
    use.family = role.onHost == Activity::kHostCollective ? KernelFamily::kCollective
                                                          : familyOfOp(name.text());
    use.isCalled = isCalledOp(name.text());
    use.wrapsBackward = name.means(Meaning::kBackwardWrapper);
    use.sequence = findField(trace, event.type, Field::kSequenceNumber);
    use.forwardThread = findField(trace, event.type, Field::kForwardThread);
    use.shapes = findField(trace, event.type, Field::kInputShapes);
  } else if (role.has(trait::kAnyOp) && !role.has(trait::kIterator)) {
    use.kind = TypeUse::kNamedOp;
  }
  return use;
}

// A module that is run again for its gradients has none of its callers around it.
void ThreadWalk::enterModule(const TypeUse& use, Scope& scope, Site& site) {
  const uint32_t known = scope.isBorrowed ? forwardModules_.find(use.name) : KeyTable::kAbsent;
  site.module =
      known != KeyTable::kAbsent ? known : from_.sites->modules.child(site.module, use.name, true);
  if (!site.backward) assignKey(forwardModules_, use.name, site.module);
  scope.isBorrowed = scope.hasCall = false;
}

// The same goes for a function.
void ThreadWalk::enterOwnCode(const TypeUse& use, Site& site) {
  PathTree& sources = from_.sites->sources;
  for (PathIndex at = site.source; site.backward && at != kNoPath; at = sources[at].parent) {
    if (sources[at].name != use.name) continue;
    site.source = at;
    return;
  }
  site.source = sources.child(site.source, use.name);
}

void ThreadWalk::borrowForward(uint64_t sequence, uint64_t forwardThread, Scope& scope,
                               Site& site) {
  // A thread's first backward op follows its last forward op, so no other has had the number since.
  if (trackOfThread_.slot(forwardThread) == nullptr) {
    const TrackId track = latestTrackOfSequence_.find(sequence);
    if (track == KeyTable::kAbsent) return;
    trackOfThread_.add(forwardThread, track);
  }
  const SiteIndex found = forwardSites_.find(pairKey(trackOfThread_.find(forwardThread), sequence));
  if (found == KeyTable::kAbsent) return;
  Sites& sites = *from_.sites;
  const Site& forward = sites[found];
  if (forward.source != kNoPath) site.source = forward.source;
  if (forward.module == kNoPath) return;
  // A scope that only says "forward" is no part of the model, and would mislead with this in it.
  const PathTree::Node scopeOfForward = sites.modules[forward.module];
  const std::string_view name = sites.modules.name(forward.module);
  if (scopeOfForward.isModule || !means(name, Meaning::kForwardPass) ||
      sites.modules[scopeOfForward.parent].isModule) {
    site.module = forward.module;
  } else if (site.module == kNoPath) {
    site.module = sites.modules.child(
        scopeOfForward.parent, from_.trace->strings.intern("backward of " + std::string(name)));
  }
  scope.isBorrowed = true;
}

// Under autocast an op casts its inputs and calls itself, and only the inner call has the real
// types.
void ThreadWalk::revokeCost(const Scope& scope) {
  uint32_t& calls = stays.edit(scope.costedStay).costedCalls;
  calls -= std::min(calls, 1U);
  const auto revoke = [&](Launch& launch) {
    if (launch.costedOp != scope.costedOp) return;
    Site site = (*from_.sites)[launch.site];
    site.cost = kNoCost;
    launch.site = from_.sites->indexOf(site);
    launch.costedOp = kNoEvent;
  };
  const std::span<Launch> inside = std::span(launches.all).subspan(scope.firstCostedLaunch);
  std::for_each(inside.begin(), inside.end(), revoke);
  if (!isCapturing_) return;
  std::vector<CapturedLaunch>& captured = captures.back().launches;
  const size_t count = std::min(captured.size(), inside.size());
  std::for_each(captured.end() - static_cast<ptrdiff_t>(count), captured.end(), revoke);
}

void ThreadWalk::enterTorchOp(const Thread& thread, const TypeUse& use, Scope& scope, Site& site) {
  const Trace& trace = *from_.trace;
  const Event& event = thread.cursor.event();
  const int64_t sequence = trace.arg(event, use.sequence).integer().value_or(-1);
  const int64_t forwardThread = trace.arg(event, use.forwardThread).integer().value_or(0);
  site.backward |= use.wrapsBackward;
  if (sequence >= 0 && forwardThread > 0) {
    site.backward = true;
    borrowForward(static_cast<uint64_t>(sequence), static_cast<uint64_t>(forwardThread), scope,
                  site);
  } else if (sequence >= 0) {
    // Ops that need no gradient carry the number of the next one that does.
    assignKey(forwardSites_, pairKey(thread.track->id, static_cast<uint64_t>(sequence)),
              scope.site);
    assignKey(latestTrackOfSequence_, static_cast<uint64_t>(sequence), thread.track->id);
  }

  site.op = use.name;
  // Attention is products and a softmax on one device, and one kernel on another.
  if (!scope.hasCall || site.family != KernelFamily::kAttention) site.family = use.family;
  if (!scope.hasCall) {
    site.call = use.name;
    site.shapes = trace.arg(event, use.shapes).textId();
    scope.hasCall = use.isCalled;
  }
  const uint64_t inputs = use.shapes == nullptr ? 0 : from_.sites->inputsKey(event);
  if (site.cost != kNoCost && scope.costedOp == scope.op.id && inputs != 0 &&
      from_.sites->costs[site.cost].op == use.name) {
    revokeCost(scope);
    site.cost = kNoCost;
  }
  if (site.cost == kNoCost && inputs != 0 && multipliesMatrices(use.family)) {
    site.cost = from_.sites->costOfTorchOp(pairKey(scope.opInputs, inputs), event,
                                           scope.op.id == kNoEvent ? nullptr : &scope.op);
    scope.costedOp = site.cost == kNoCost ? kNoEvent : event.id;
    scope.firstCostedLaunch = launches.all.size();
  }
  scope.op = event;
  scope.opInputs = inputs;
}

void ThreadWalk::noteLaunch(const Thread& thread, const TypeUse& use, const Scope& scope) {
  const Event& event = thread.cursor.event();
  const Role& role = (*from_.roles)[event];
  if (role.has(trait::kCaptureStart | trait::kCaptureEnd)) {
    isCapturing_ = role.has(trait::kCaptureStart);
    if (isCapturing_) captures.push_back({.tokens = scope.captureTokens});
    return;
  }
  const Launch launch{event.id, scope.op.id, scope.costedOp, scope.site, use.replaysGraph};
  launches.index.add(launchKey(*from_.trace, *thread.track, event, role),
                     static_cast<uint32_t>(launches.all.size()));
  launches.all.push_back(launch);
  launches.replaysGraphs |= use.replaysGraph;
  if (isCapturing_ && use.queuesWork) {
    captures.back().launches.push_back(
        {launch, role.has(trait::kLaunchesKernel), kernelNameOfLaunch(*from_.trace, event)});
  }
}

// An instant goes to the event that started last, so that events which overlap without nesting do
// not count twice.
void ThreadWalk::bookUntil(Thread& thread, Picos time) {
  for (; !thread.open.empty(); thread.open.pop_back()) {
    const auto [end, stay] = thread.open.back();
    const Picos until = std::max(thread.bookedUntil, std::min(end, time));
    stays.edit(stay).time += until - std::exchange(thread.bookedUntil, until);
    if (end > time) break;
  }
  thread.bookedUntil = time;
}

void ThreadWalk::book(Thread& thread, const TypeUse& use, Scope& scope) {
  const Event& event = thread.cursor.event();
  const StepIndex step = from_.membership->step(event.id);
  bookUntil(thread, event.start);
  if (latestStay_.size() <= scope.site) latestStay_.resize(scope.site + 1, KeyTable::kAbsent);
  uint32_t& latest = latestStay_[scope.site];
  if (latest == KeyTable::kAbsent || stays[latest].step != step) {
    latest = static_cast<uint32_t>(stays.size());
    stays.push({.site = scope.site, .step = step, .firstEvent = event.id});
  }
  HostStay& stay = stays.edit(latest);
  if (use.kind == TypeUse::kModule || use.kind == TypeUse::kScope) ++stay.moduleCalls;
  if (use.kind == TypeUse::kOwnCode) ++stay.sourceCalls;
  if (use.kind == TypeUse::kNamedOp) ++stay.opCalls;
  if (scope.costedOp == event.id) {
    ++stay.costedCalls;
    scope.costedStay = latest;
  }
  thread.open.push_back({event.end(), latest});
}

void ThreadWalk::visit(Thread& thread) {
  const Event& event = thread.cursor.event();
  const size_t depth = thread.cursor.depth();
  Scope& scope = thread.scopes[depth + 1] = thread.scopes[depth];
  TypeUse& use = uses_[event.type];
  if (use.kind == TypeUse::kUnread) use = readType(event);
  Sites& sites = *from_.sites;
  if (use.kind != TypeUse::kNone) {
    Site site = sites[scope.site];
    if (use.kind == TypeUse::kModule) enterModule(use, scope, site);
    if (use.kind == TypeUse::kScope) site.module = sites.modules.child(site.module, use.name);
    if (use.kind == TypeUse::kOwnCode) enterOwnCode(use, site);
    if (use.kind == TypeUse::kTorchOp) enterTorchOp(thread, use, scope, site);
    if (use.kind == TypeUse::kCapture)
      scope.captureTokens = tokensOfCapture(from_.trace->name(event));
    if (use.kind == TypeUse::kNamedOp) {
      site = sites.ofNamedOp(event, from_.host, *from_.origins, site);
      if ((*from_.roles)[event].onHost == Activity::kHostCollective)
        site.family = KernelFamily::kCollective;
      scope.op = event;
      scope.costedOp = site.cost == kNoCost ? kNoEvent : event.id;
    }
    scope.site = sites.indexOf(site);
  }
  from_.cells->edit(event.id) = scope.site;
  const Role& role = (*from_.roles)[event];
  if (role.has(trait::kCorrelated)) noteLaunch(thread, use, scope);
  if (thread.counts && !role.has(trait::kNotWork | trait::kMemory)) book(thread, use, scope);
}

void ThreadWalk::enqueue(uint32_t thread) {
  if (threads_[thread].cursor.next()) {
    queue_.emplace(threads_[thread].cursor.event().start, thread);
  } else {
    bookUntil(threads_[thread], kForever);
  }
}

void ThreadWalk::run() {
  repeatWithPauses([&] {
    if (queue_.empty()) return false;
    const uint32_t thread = queue_.top().second;
    queue_.pop();
    visit(threads_[thread]);
    enqueue(thread);
    return true;
  });
}

}  // namespace tracelane
