#include "core/model/tracks/launch_queue.h"

#include <algorithm>

#include "core/model/links/link_keys.h"
#include "core/store/track_builder.h"

namespace tracelane {
namespace {

struct Queue {
  std::vector<Picos> launches;
  std::vector<Picos> starts;
};

std::vector<Queue> findQueues(const Trace& trace, const Roles& roles, const HostRole& host) {
  KeyTable index;
  std::vector<Picos> launchTimes;
  std::vector<Queue> queues(host.devices.size());
  for (const TrackUse use : {TrackUse::kThread, TrackUse::kStream}) {
    for (const TrackId id : host.tracks) {
      const Track& track = trace.tracks()[id];
      if (roles[track].use != use || track.kind != TrackKind::kSlices) continue;
      forEachWith(trace, roles, track, trait::kCorrelated, [&](const Event& event) {
        const uint64_t key = launchKey(trace, track, event, roles[event]);
        if (use == TrackUse::kThread) {
          itemFor(key, index, launchTimes) = event.start;
        } else if (const uint32_t at = index.find(key); at != KeyTable::kAbsent &&
                                                        roles[event].onDevice != Activity::kNone &&
                                                        launchTimes[at] < event.start) {
          queues[roles[track].device].launches.push_back(launchTimes[at]);
          queues[roles[track].device].starts.push_back(event.start);
        }
      });
    }
  }
  return queues;
}

void addCounter(Trace& trace, const Device& device, Queue queue) {
  constexpr std::string_view kName = "Launch queue";
  for (std::vector<Picos>* times : {&queue.launches, &queue.starts}) {
    if (!std::is_sorted(times->begin(), times->end())) std::sort(times->begin(), times->end());
  }
  TypeEncoder encoder(trace.types);
  TrackBuilder builder(trace.types);
  const EventHead head{.name = trace.strings.intern(kName), .phase = 'C'};
  const ArgTag tag{trace.strings.intern("waiting"), ArgKind::kInt};
  size_t launched = 0;
  size_t started = 0;
  repeatInBatches([&] {
    const Picos time =
        std::min(launched < queue.launches.size() ? queue.launches[launched] : kForever,
                 queue.starts[started]);
    while (launched < queue.launches.size() && queue.launches[launched] == time) ++launched;
    while (started < queue.starts.size() && queue.starts[started] == time) ++started;
    const RawArg length{tag, launched - started};
    builder.add(time, 0, head, {&length, 1}, encoder);
    return started < queue.starts.size();
  });
  Track track = std::move(builder).finish();
  track.key = track.name = kName;
  track.kind = TrackKind::kCounter;
  track.process = device.process;
  track.sortIndex = INT32_MAX;
  track.derived = true;
  trace.addTrack(std::move(track));
}

}  // namespace

void addLaunchQueues(Trace& trace, const Roles& roles, HostId host) {
  const HostRole& role = roles.host(host);
  if ((role.streamTraits & role.threadTraits & trait::kCorrelated) == 0) return;
  std::vector<Queue> queues = findQueues(trace, roles, role);
  for (size_t device = 0; device < queues.size(); ++device) {
    if (!queues[device].starts.empty())
      addCounter(trace, role.devices[device], std::move(queues[device]));
  }
}

}  // namespace tracelane
