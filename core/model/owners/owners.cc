#include "core/model/owners/owners.h"

#include "core/model/owners/stream_walk.h"
#include "core/model/owners/thread_walk.h"

namespace tracelane {

struct HostOwners {
  std::unique_ptr<ThreadWalk> pausedThreads;
  bool hasThreads = false;
  PagedArray<HostStay> stays;
  std::vector<Capture> captures;
  // Until the streams are read.
  HostLaunches launches;

  std::unique_ptr<StreamWalk> pausedStreams;
  bool hasStreams = false;
  PagedArray<DeviceWork> work;
};

Owners::Owners(Trace& trace, RunModel& model)
    : trace_(&trace),
      model_(&model),
      sites_(trace, model.roles()),
      cells_(trace.idCount()),
      hosts_(trace.hosts.size()) {}

Owners::~Owners() = default;

void Owners::walkThreads(HostId host) {
  HostOwners& own = hosts_[host];
  if (own.hasThreads) return;
  if (!own.pausedThreads) {
    own.pausedThreads = std::make_unique<ThreadWalk>(
        OwnerSources{trace_, &model_->roles(), &model_->membership(host), &model_->origins(host),
                     &sites_, &cells_, host});
  }
  own.pausedThreads->run();
  own.stays = std::move(own.pausedThreads->stays);
  own.captures = std::move(own.pausedThreads->captures);
  own.launches = std::move(own.pausedThreads->launches);
  own.pausedThreads.reset();
  own.hasThreads = true;
}

void Owners::assign(HostId host) {
  HostOwners& own = hosts_[host];
  if (own.hasStreams) return;
  walkThreads(host);
  if (!own.pausedStreams) {
    // The ranks of a job capture the same graphs, so another's capture serves a host without one.
    std::vector<const Capture*> captures;
    for (const Capture& capture : own.captures) captures.push_back(&capture);
    for (HostId other = 0; other < hosts_.size(); ++other) {
      if (!own.launches.replaysGraphs || !own.captures.empty()) break;
      if ((model_->roles().host(other).threadTraits & trait::kCaptureStart) == 0) continue;
      walkThreads(other);
      for (const Capture& capture : hosts_[other].captures) captures.push_back(&capture);
    }
    const HostTallies& tallies = model_->tallies(host);
    own.pausedStreams = std::make_unique<StreamWalk>(
        OwnerSources{trace_, &model_->roles(), &model_->membership(host), &model_->origins(host),
                     &sites_, &cells_, host},
        own.launches, tallies, model_->markedSteps(host), std::move(captures));
  }
  own.pausedStreams->run();
  own.work = std::move(own.pausedStreams->work);
  own.pausedStreams.reset();
  own.launches = HostLaunches();
  own.hasStreams = true;
}

void Owners::dropPausedWork() {
  for (HostOwners& own : hosts_) {
    own.pausedThreads.reset();
    own.pausedStreams.reset();
  }
}

std::optional<DeviceWork> Owners::workOf(EventId id) const {
  if (id >= cells_.size() || (cells_[id] & kWorkCell) == 0) return {};
  const HostOwners& own =
      hosts_[hosts_.size() == 1 ? 0 : trace_->tracks()[trace_->locate(id).track].host];
  if (!own.hasStreams) return {};
  return own.work[cells_[id] & ~kWorkCell];
}

SiteIndex Owners::siteOf(EventId id) const {
  if (const std::optional<DeviceWork> work = workOf(id)) return work->site;
  return id < cells_.size() && (cells_[id] & kWorkCell) == 0 ? cells_[id] : kNowhere;
}

Owner Owners::of(EventId id) const {
  const std::optional<DeviceWork> work = workOf(id);
  const Site& site = sites_[work ? work->site : siteOf(id)];
  return {work ? work->launch : kNoEvent,
          work ? work->opEvent : kNoEvent,
          trace_->strings[site.op],
          sites_.modules.path(site.module),
          sites_.sources.name(site.source),
          work ? work->family : site.family,
          site.backward};
}

std::string_view Owners::shapesOf(EventId id) const {
  const std::optional<DeviceWork> work = workOf(id);
  const EventId op = work ? work->opEvent : id;
  const ArgValue own =
      op == kNoEvent ? ArgValue() : fieldOf(*trace_, trace_->event(op), Field::kInputShapes);
  return own ? own.text() : trace_->strings[sites_[siteOf(id)].shapes];
}

const PagedArray<DeviceWork>& Owners::work(HostId host) const { return hosts_[host].work; }

const PagedArray<HostStay>& Owners::stays(HostId host) const { return hosts_[host].stays; }

}  // namespace tracelane
