#include "core/model/roles.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/key_table.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/roles.h"

namespace tracelane {
namespace {

// A rarer name is taken for one that carries a counter, such as "load_batch 17".
constexpr uint32_t kRepeatingNameCount = 3;

// "python3 (GPU 0)" gives "GPU 0".
std::string shortDeviceName(std::string_view name) {
  std::string_view label = lastPart(name, " (");
  if (label.size() == name.size() || !label.ends_with(')')) return std::string(name);
  label.remove_suffix(1);
  return std::string(label);
}

}  // namespace

void Roles::findDevices(const Trace& trace, HostRole& host) {
  std::vector<TrackId> sharedStreams;
  KeyTable index;
  for (const TrackId id : host.tracks) {
    const Track& track = trace.tracks()[id];
    if (tracks_[id].use != TrackUse::kStream) continue;
    std::string_view name = trace.processes[track.process].name;
    if (means(name, Meaning::kCollectiveProcess)) {
      sharedStreams.push_back(id);
      continue;
    }
    const bool isStage = means(track.name, Meaning::kStageLine);
    if (isStage) name = std::string_view(track.name).substr(0, track.name.rfind(", "));
    tracks_[id].device = index.indexOf(pairKey(isStage ? hashBytes(name) : 0, track.process));
    if (tracks_[id].device == host.devices.size())
      host.devices.push_back({shortDeviceName(name), track.process});
  }
  for (const TrackId id : sharedStreams) {
    const ProcessId process = trace.tracks()[id].process;
    if (host.devices.empty()) host.devices.push_back({trace.processes[process].name, process});
    tracks_[id].device = 0;
  }
  for (const TrackId id : host.tracks) {
    if (tracks_[id].use == TrackUse::kSteps || tracks_[id].use == TrackUse::kModules) {
      tracks_[id].device = index.find(pairKey(0, trace.tracks()[id].process));
    }
  }
}

void Roles::findRanks(const Trace& trace) {
  bool anyIsKnown = false;
  const auto isKnownRank = [&](HostId id) { return trace.hosts[id].rank || hosts_[id].hasStreams; };
  bool anyHasTimeline = false;
  for (HostId id = 0; id < hosts_.size(); ++id) {
    anyIsKnown |= isKnownRank(id);
    anyHasTimeline |= trace.hosts[id].hasTimeline;
  }
  for (HostId id = 0; id < hosts_.size(); ++id) {
    hosts_[id].isRank =
        (!anyIsKnown || isKnownRank(id)) && (!anyHasTimeline || trace.hosts[id].hasTimeline);
  }
}

Roles::Roles(Trace& trace)
    : types_(trace.types.size()), tracks_(trace.tracks().size()), hosts_(trace.hosts.size()) {
  Classifier classifier(trace);
  std::vector<uint32_t> counts(types_.size());
  std::vector<uint32_t> countsOnTrack(types_.size());
  std::vector<uint8_t> seenOnDevice(types_.size());
  std::vector<Event> examples;
  for (const Track& track : trace.tracks()) {
    if (track.derived || track.eventCount == 0) continue;
    examples.clear();
    forEachOfTypes(
        trace, track, [&](TypeId type) { return countsOnTrack[type]++ == 0; },
        [&](const Event& event) { examples.push_back(event); });

    TrackRole& summary = tracks_[track.id];
    summary.use = useOf(trace, track);
    bool stream = summary.use == TrackUse::kStream;
    bool works = false;
    for (const Event& event : examples) {
      Role& role = types_[event.type];
      const uint32_t count = std::exchange(countsOnTrack[event.type], 0);
      if (counts[event.type] == 0) role = classifier.classify(event);
      counts[event.type] += count;
      if (stream && std::exchange(seenOnDevice[event.type], 1) == 0) {
        role.onDevice = classifier.onDevice(role, event);
      }
      const Activity activity = stream ? role.onDevice : role.onHost;
      works |= activity != Activity::kNone || role.has(trait::kHloOp);
      const bool collective =
          activity == Activity::kCollective || activity == Activity::kHostCollective;
      summary.traits |= (role.traits & ~trait::kCollective) | (collective ? trait::kCollective : 0);
      if (role.has(trait::kProducer | (stream ? 0 : trait::kCorrelated)))
        summary.linkSourceCount += count;
    }
    // PyTorch files the frames of a thread that it does not know under process 0, the first GPU's.
    if (stream && (!works || (summary.traits & ~trait::kModuleCall) == trait::kPythonFrame)) {
      summary.use = TrackUse::kNone;
      stream = false;
    }
    HostRole& host = hosts_[track.host];
    host.tracks.push_back(track.id);
    if (summary.use == TrackUse::kThread) host.threadTraits |= summary.traits;
    if (summary.use == TrackUse::kThread && (summary.traits & trait::kCorrelated) != 0)
      host.mostLaunches += summary.linkSourceCount;
    if (stream) host.streamTraits |= summary.traits;
    host.hasStreams |= stream;
  }
  for (HostRole& host : hosts_) findDevices(trace, host);
  findRanks(trace);

  const bool hasDevice = std::any_of(hosts_.begin(), hosts_.end(),
                                     [](const HostRole& host) { return host.hasStreams; });
  for (Role& role : types_) {
    // With a device, JAX's call of a program only prepares and queues it.
    if (hasDevice && role.onHost == Activity::kHostOther &&
        means(trace.strings[role.label], Meaning::kProgramCall)) {
      role.onHost = Activity::kOp;
    }
    // And an annotation that is named after a collective only queues it.
    if (hasDevice && role.onHost == Activity::kHostCollective && !role.has(trait::kAnyOp) &&
        !means(trace.strings[role.label], Meaning::kBlockingCollective)) {
      role.onHost = Activity::kHostOther;
      role.traits |= trait::kCallsCollective;
    }
  }

  KeyTable names;
  std::vector<uint32_t> nameCounts;
  for (size_t type = 0; type < types_.size(); ++type) {
    itemFor(types_[type].label, names, nameCounts) += counts[type];
  }
  for (Role& role : types_) {
    if (nameCounts[names.find(role.label)] >= kRepeatingNameCount) continue;
    role.label = trace.strings.intern(nameStem(trace.strings[role.label]));
  }
}

}  // namespace tracelane
