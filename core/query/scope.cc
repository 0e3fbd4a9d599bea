#include "core/query/scope.h"

#include "core/base/error.h"
#include "core/query/added_tracks.h"

namespace tracelane {

const Track& trackById(const Trace& trace, TrackId id) {
  if (id >= trace.tracks().size())
    throw invalidArgument("There is no track " + std::to_string(id) + ".");
  return trace.tracks()[id];
}

std::vector<const Track*> tracksIn(const Trace& trace, const Scope& scope) {
  std::vector<bool> hostChosen(trace.hosts.size(), !scope.hosts);
  for (const HostId id : scope.hosts.value_or(std::vector<HostId>())) {
    if (id >= hostChosen.size())
      throw invalidArgument("There is no host " + std::to_string(id) + ".");
    hostChosen[id] = true;
  }
  std::vector<bool> named(trace.tracks().size());
  for (const TrackId id : scope.tracks.value_or(std::vector<TrackId>()))
    named[trackById(trace, id).id] = true;

  std::vector<const Track*> tracks;
  for (const Track& track : trace.tracks()) {
    const bool chosen =
        scope.tracks ? named[track.id] : !track.derived || (scope.derived && !isAdded(track));
    if (chosen && hostChosen[track.host]) tracks.push_back(&track);
  }
  return tracks;
}

std::vector<const Track*> timedTracksIn(const Trace& trace, const Scope& scope) {
  std::vector<const Track*> tracks = tracksIn(trace, scope);
  std::erase_if(tracks, [](const Track* track) {
    return track->kind == TrackKind::kCounter || track->kind == TrackKind::kFlow;
  });
  return tracks;
}

}  // namespace tracelane
