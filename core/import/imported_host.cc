#include "core/import/imported_host.h"

#include <utility>

namespace tracelane {

void addHost(Trace& trace, ImportedHost imported) {
  const auto firstProcess = static_cast<ProcessId>(trace.processes.size());
  const auto firstTrack = static_cast<TrackId>(trace.tracks().size());
  for (Process& process : imported.processes) {
    process.host = static_cast<HostId>(trace.hosts.size());
    trace.processes.push_back(std::move(process));
  }
  trace.hosts.push_back(std::move(imported.host));
  for (Track& track : imported.tracks) {
    track.process += firstProcess;
    track.flowsOf += firstTrack;
    trace.addTrack(std::move(track));
  }
}

}  // namespace tracelane
