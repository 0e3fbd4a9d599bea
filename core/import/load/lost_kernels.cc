#include "core/import/load/lost_kernels.h"

#include <algorithm>

#include "core/base/note_types.h"
#include "core/dialects/dialect.h"
#include "core/store/scans.h"

namespace tracelane {
namespace {

// The last launches of any recording may have their kernels after its end.
constexpr double kToleratedShare = 0.1;
constexpr uint64_t kToleratedCount = 3;

// Only for the names that the dialects spell out, which takes a look-up and no pass over all names.
std::vector<StringId> namesWith(const Trace& trace, Traits traits) {
  std::vector<StringId> names;
  for (const std::string_view text : spellingsOf(traits)) {
    if (const StringId id = trace.strings.find(text); id != kNoString) names.push_back(id);
  }
  return names;
}

}  // namespace

bool launchesKernels(const Trace& trace) {
  return !namesWith(trace, trait::kLaunchesKernel).empty();
}

void noteLostKernels(Trace& trace) {
  const std::vector<StringId> calls = namesWith(trace, trait::kLaunchesKernel);
  if (calls.empty() || !namesWith(trace, trait::kCaptureStart).empty()) return;
  std::vector<uint8_t> isLaunch(trace.types.size());
  for (TypeId type = 0; type < isLaunch.size(); ++type) {
    isLaunch[type] =
        std::find(calls.begin(), calls.end(), trace.types.name(type)) != calls.end() ? 1 : 0;
  }
  std::vector<uint64_t> launches(trace.hosts.size());
  std::vector<uint64_t> deviceEvents(trace.hosts.size());
  for (const Track& track : trace.tracks()) {
    if (track.kind != TrackKind::kSlices) continue;
    if (trace.processes[track.process].kind == ProcessKind::kGpu) {
      deviceEvents[track.host] += track.eventCount;
      continue;
    }
    const auto count = [&](TypeId type) {
      launches[track.host] += isLaunch[type];
      return false;
    };
    forEachOfTypes(trace, track, count, [](const Event&) {});
  }
  for (HostId host = 0; host < launches.size(); ++host) {
    // A device with no events at all has a note of its own.
    if (deviceEvents[host] == 0 || launches[host] <= deviceEvents[host] + kToleratedCount) continue;
    const uint64_t lost = launches[host] - deviceEvents[host];
    if (static_cast<double>(lost) < kToleratedShare * static_cast<double>(launches[host])) continue;
    trace.notes.add(note::kLostKernels, {},
                    "at least " + std::to_string(lost) + " of " + std::to_string(launches[host]),
                    lost);
  }
}

}  // namespace tracelane
