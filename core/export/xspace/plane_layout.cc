#include "core/export/xspace/plane_layout.h"

#include <map>
#include <set>

#include "core/base/ordering.h"
#include "core/dialects/trace_head.h"
#include "core/export/host_list_writer.h"
#include "core/export/id_chooser.h"

namespace tracelane {
namespace {

constexpr std::string_view kEnvironmentPlane = "Task Environment";

using Tracks = std::vector<const Track*>;

// Whether a track stands for one of the file's threads, rather than for a name or a derivation.
bool isPartOfLine(const Track& track) {
  if (track.derived || track.kind == TrackKind::kCounter) return false;
  return track.kind == TrackKind::kSlices || !track.key.empty();
}

class SpaceBuilder {
 public:
  SpaceBuilder(const Trace& trace, const Scope& scope)
      : trace_(trace), chosen_(trace.processes.size()), hasTracks_(trace.processes.size()) {
    for (const Track& track : trace.tracks()) hasTracks_[track.process] = true;
    for (const Track* track : tracksIn(trace, scope)) {
      chosen_[track->process].push_back(track);
      processesOfHost_[track->host];
    }
    for (const Process& process : trace.processes) {
      if (process.sharesDefinitions && trace.tracks().empty()) processesOfHost_[process.host];
    }
    for (ProcessId id = 0; id < trace.processes.size(); ++id) {
      const auto found = processesOfHost_.find(trace.processes[id].host);
      if (found != processesOfHost_.end()) found->second.push_back(id);
    }
    environment_.name = kEnvironmentPlane;
  }

  SpaceLayout build() && {
    for (const auto& [host, processes] : processesOfHost_) {
      space_.hosts.push_back(host);
      if (trace_.hosts[host].format == format::kXSpace) {
        for (const ProcessId id : processes) keepPlane(id);
      } else {
        translateProcesses(processes);
        for (const ProcessId id : processes) {
          if (trace_.processes[id].sharesDefinitions) keepPlane(id);
        }
      }
    }
    if (!space_.hosts.empty()) describeEnvironment(trace_.hosts[space_.hosts[0]]);
    environment_.hostList = hostListOf(trace_, space_.hosts);
    space_.planes.push_back(std::move(environment_));
    return std::move(space_);
  }

 private:
  void keepPlane(ProcessId id) {
    const Process& process = trace_.processes[id];
    if (process.name == kEnvironmentPlane && !hasTracks_[id]) {
      if (space_.hosts.size() == 1) environment_.stats = process.properties;
      return;
    }
    // These use their stats' ids as data, which the store does not keep.
    if (process.name.starts_with("/host:__")) return;
    if (hasTracks_[id] && chosen_[id].empty()) return;
    PlaneLayout& plane = addPlane(process.name, parseInteger(process.key).value_or(0), process);
    plane.stats = process.properties;
    plane.definitions = process.definitions;
    addLines(plane, chosen_[id], false);
    if (process.kind == ProcessKind::kHost) return;
    for (LineLayout& line : plane.lines) {
      const int64_t place = line.track->sortIndex;
      if (isPartOfLine(*line.track) && place != static_cast<uint32_t>(line.id)) {
        line.displayId = place;
      }
    }
  }

  void translateProcesses(const std::vector<ProcessId>& processes) {
    Tracks ofHost;
    size_t mergedCount = 0;
    std::set<int64_t> ordinals;
    for (const ProcessId id : processes) {
      const Process& process = trace_.processes[id];
      if (chosen_[id].empty()) continue;
      if (!isDevice(process)) {
        ofHost.insert(ofHost.end(), chosen_[id].begin(), chosen_[id].end());
        ++mergedCount;
        continue;
      }
      // Converters keep process ids up to 500 for devices.
      int64_t ordinal = parseInteger(process.key).value_or(0);
      if (ordinal < 0 || ordinal >= 256) ordinal = 0;
      while (!ordinals.insert(ordinal).second) ++ordinal;
      const size_t nameAt = process.name.find("/device:");
      const std::string name = nameAt != std::string::npos
                                   ? process.name.substr(nameAt)
                                   : "/device:GPU:" + std::to_string(ordinal);
      addLines(addPlane(name, ordinal, process), chosen_[id], false);
    }
    if (ofHost.empty()) return;
    sortWith(ofHost, [](auto* a, auto* b) { return a->id < b->id; });
    const Process& first = trace_.processes[ofHost[0]->process];
    addLines(addPlane("/host:CPU", 0, first), ofHost, mergedCount > 1);
  }

  static bool isDevice(const Process& process) {
    return process.kind == ProcessKind::kGpu || process.kind == ProcessKind::kTpu;
  }

  // An XSpace is one host's. Further hosts take the suffix that subprocesses have.
  PlaneLayout& addPlane(std::string name, int64_t id, const Process& process) {
    if (space_.hosts.size() > 1) {
      name += " [" + trace_.hosts[process.host].name + "]";
      if (isDevice(process)) id = lastDeviceId_ + 1;
    }
    if (isDevice(process))
      lastDeviceId_ = std::max(lastDeviceId_, std::min<int64_t>(id, INT32_MAX));
    return space_.planes.emplace_back(PlaneLayout{.id = id, .name = std::move(name)});
  }

  // A thread's slices, async spans and flows share an id, which makes them one timeline.
  void addLines(PlaneLayout& plane, const Tracks& tracks, bool nameProcesses) const {
    IdChooser ids;
    std::map<std::pair<ProcessId, std::string_view>, size_t> firstLineOfKey;
    for (const Track* track : tracks) {
      const bool isFlow = track->kind == TrackKind::kFlow;
      const Track& owner = isFlow ? trace_.tracks()[track->flowsOf] : *track;
      const size_t own = plane.lines.size();
      const size_t first =
          isPartOfLine(owner)
              ? firstLineOfKey.try_emplace({owner.process, owner.key}, own).first->second
              : own;
      if (first != own) {
        plane.lines.push_back({track, plane.lines[first].id, plane.lines[first].name});
        continue;
      }
      std::string name = owner.name;
      if (nameProcesses) name = trace_.processes[owner.process].name + "/" + name;
      if (owner.kind == TrackKind::kCounter) name = "_counters_";
      plane.lines.push_back({track, chooseId(owner, ids), std::move(name)});
    }
  }

  [[nodiscard]] int64_t chooseId(const Track& track, IdChooser& ids) const {
    const int64_t chosen = ids.choose(track.derived ? "" : track.key);
    const bool keepsOwn = trace_.hosts[track.host].format == format::kXSpace;
    return keepsOwn && isPartOfLine(track) ? parseInteger(track.key).value_or(chosen) : chosen;
  }

  void describeEnvironment(const Host& host) {
    std::erase_if(environment_.stats, [&](const RawArg& stat) {
      return trace_.strings[stat.tag.key] == "profile_start_time";
    });
    for (RawArg property : host.properties) {
      const std::string_view key = trace_.strings[property.tag.key];
      if (key == "baseTimeNanoseconds") continue;
      if (key == kJobInfoKey && space_.hosts.size() > 1) continue;
      property.tag.place = ArgPlace::kOuter;
      environment_.stats.push_back(property);
    }
    if (!host.wallClockStartNs) return;
    environment_.profileStartNs = *host.wallClockStartNs - host.clock.offset / kPicosPerNano;
  }

  const Trace& trace_;
  // By process.
  std::vector<Tracks> chosen_;
  std::vector<bool> hasTracks_;
  // Only the hosts with a chosen track.
  std::map<HostId, std::vector<ProcessId>> processesOfHost_;
  SpaceLayout space_;
  PlaneLayout environment_;
  int64_t lastDeviceId_ = -1;
};

}  // namespace

SpaceLayout layOutSpace(const Trace& trace, const Scope& scope) {
  return SpaceBuilder(trace, scope).build();
}

}  // namespace tracelane
