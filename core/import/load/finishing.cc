#include "core/import/load/finishing.h"

#include <algorithm>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/dialects/dialect.h"
#include "core/import/load/lost_kernels.h"
#include "core/store/timings.h"

namespace tracelane {
namespace {

// Neighbouring kernels may overlap on recent GPUs, but one does not hold this many others.
constexpr uint32_t kOverlongKernelCover = 3;

bool mentionsGpu(const Trace& trace, HostId host) {
  if (propertyOf(trace, trace.hosts[host].properties, Field::kDeviceList).text().size() > 4)
    return true;
  return std::any_of(trace.processes.begin(), trace.processes.end(), [&](const Process& process) {
    return process.host == host && process.kind == ProcessKind::kGpu;
  });
}

void noteOverlongKernels(Trace& trace, const Track& track) {
  const auto isKernel = [&](TypeId id) {
    return (traitsOfCategory(trace.strings[trace.types[id].category]) & trait::kKernel) != 0 ||
           findField(trace, id, Field::kLaunchDetails) != nullptr;
  };
  for (uint32_t row = 0; row + 1 < track.rows.size(); ++row) {
    const Row& below = track.rows[row + 1];
    if (below.size() < kOverlongKernelCover) continue;
    forEachTimingNear(track.rows[row], isKernel, [&](const EventTiming& event) {
      const uint32_t first = below.firstStartingFrom(event.start());
      const uint32_t last = below.firstEndingFrom(event.start() + event.duration() + 1);
      if (last < first + kOverlongKernelCover || !isKernel(event.type()) ||
          !isKernel(RowCursor(trace.types, track, row + 1, first).take().type)) {
        return;
      }
      trace.notes.add(note::kOverlongKernel, {},
                      excerpt(trace.strings[trace.types.name(event.type())]));
    });
  }
}

}  // namespace

void noteSuspiciousContent(Trace& trace) {
  noteLostKernels(trace);
  std::vector<bool> hasGpuEvents(trace.hosts.size());
  for (const Track& track : trace.tracks()) {
    if (trace.processes[track.process].kind != ProcessKind::kGpu) continue;
    if (track.kind != TrackKind::kSlices || track.eventCount == 0) continue;
    hasGpuEvents[track.host] = true;
    noteOverlongKernels(trace, track);
  }
  for (HostId id = 0; id < trace.hosts.size(); ++id) {
    const Host& host = trace.hosts[id];
    const std::string_view which = trace.hosts.size() > 1 ? std::string_view(host.name) : "";
    if (!host.hasTimeline) continue;
    if (host.eventCount == 0) {
      trace.notes.add(note::kNoEvents, {}, which);
    } else if (!hasGpuEvents[id] &&
               (mentionsGpu(trace, id) || (trace.hosts.size() == 1 && launchesKernels(trace)))) {
      trace.notes.add(note::kNoDeviceEvents, {}, which);
    }
  }
}

}  // namespace tracelane
