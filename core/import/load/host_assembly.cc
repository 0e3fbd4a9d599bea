#include "core/import/load/host_assembly.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/host_list.h"
#include "core/base/note_types.h"
#include "core/import/load/host_joining.h"
#include "core/import/load/host_splitting.h"
#include "core/import/load/run_plan.h"
#include "core/import/load/shared_programs.h"

namespace tracelane {
namespace {

// Hosts that start further apart than this are not one job, and would be specks on one timeline.
constexpr int64_t kSameJobNs = int64_t{3600} * 1'000'000'000;

LoadingHost startLoading(const Trace& trace, ReadFile read) {
  LoadingHost each{std::move(read.imported), {{read.file}}};
  Host& host = each.host;
  each.anchor.wallClockNs = host.wallClockStartNs;
  each.isAligned = static_cast<bool>(trace.property(host.properties, kHostListKey));
  const StatedRank stated = readStatedRank(trace.property(host.properties, kJobInfoKey).text());
  host.rank = stated.rank ? stated.rank : read.file->rank;
  host.worldSize = stated.worldSize;
  if (stated.rank) host.name = rankName(*stated.rank);
  return each;
}

// A number in one file's name may be anything. Those that tell several apart are ranks.
void takeRanksFromFileNames(std::vector<LoadingHost>& hosts) {
  std::vector<Host*> named;
  std::vector<JobPlace> places;
  const bool anyHasTimeline = std::any_of(
      hosts.begin(), hosts.end(), [](const LoadingHost& each) { return each.host.hasTimeline; });
  for (LoadingHost& each : hosts) {
    if (anyHasTimeline && !each.host.hasTimeline) continue;
    if (each.host.rank || each.sharedItsFile || !each.file().label.place.isKnown()) continue;
    named.push_back(&each.host);
    places.push_back(each.file().label.place);
  }
  const std::vector<uint32_t> ranks = ranksOf(places);
  if (hosts.size() < 2 || std::set(ranks.begin(), ranks.end()).size() < ranks.size()) return;
  for (size_t i = 0; i < named.size(); ++i) named[i]->rank = ranks[i];
}

// Ranks that nothing numbers are counted in the order of their files and devices.
void numberRanks(std::vector<LoadingHost>& hosts) {
  std::vector<Host*> unnumbered;
  for (LoadingHost& each : hosts) {
    if (each.host.rank) return;
    if (each.isUnnumberedRank) unnumbered.push_back(&each.host);
  }
  if (unnumbered.size() < 2) return;
  for (uint32_t rank = 0; rank < unnumbered.size(); ++rank) {
    unnumbered[rank]->rank = rank;
    unnumbered[rank]->name = rankName(rank);
  }
}

// The tools that merge files may leave events out, drop the base that times count from, or move
// them.
bool isSameRecording(const Host& a, const Host& b) {
  const auto overlap = [&](double aStartSeconds, double bStartSeconds) {
    return aStartSeconds <= bStartSeconds + toMillis(b.duration) / 1e3 &&
           bStartSeconds <= aStartSeconds + toMillis(a.duration) / 1e3;
  };
  if (a.eventCount == b.eventCount && a.duration == b.duration) return true;
  if (a.wallClockStartNs && b.wallClockStartNs) {
    return overlap(0, static_cast<double>(*b.wallClockStartNs - *a.wallClockStartNs) / 1e9);
  }
  return overlap(a.fileStartSeconds, b.fileStartSeconds);
}

// Leaves out the ranks of a merged file that a file of their own has given.
void dropMergedCopies(std::vector<LoadingHost>& hosts, Notes& notes) {
  const auto identityOf = [](const Host& host) {
    return host.rank ? rankName(*host.rank) : host.name;
  };
  std::multimap<std::string, const Host*> originals;
  for (const LoadingHost& each : hosts) {
    if (!each.sharedItsFile) originals.emplace(identityOf(each.host), &each.host);
  }
  std::vector<bool> isCopy;
  for (const LoadingHost& each : hosts) {
    const auto [from, to] = originals.equal_range(identityOf(each.host));
    isCopy.push_back(each.sharedItsFile && std::any_of(from, to, [&](const auto& original) {
                       return isSameRecording(each.host, *original.second);
                     }));
  }
  std::vector<LoadingHost> kept;
  for (size_t i = 0; i < hosts.size(); ++i) {
    if (isCopy[i]) {
      notes.add(note::kFileSkipped, {}, hosts[i].host.file + " repeats ranks that lie beside it");
    } else {
      kept.push_back(std::move(hosts[i]));
    }
  }
  hosts = std::move(kept);
}

void giveUniqueNames(std::vector<LoadingHost>& hosts) {
  std::set<std::string> taken;
  for (size_t id = 0; id < hosts.size(); ++id) {
    std::string& name = hosts[id].host.name;
    if (name.empty()) name = "host" + std::to_string(id);
    while (!taken.insert(name).second) name += " #" + std::to_string(id);
  }
}

bool answersTo(const LoadingHost& each, const std::string& name) {
  if (name == each.host.name || (each.host.rank && name == rankName(*each.host.rank))) return true;
  return std::any_of(each.sources.begin(), each.sources.end(), [&](const auto& source) {
    // A merged file may state the rank of one of its hosts.
    const bool isItsRank = source.file->rank && name == rankName(*source.file->rank);
    return source.file->answersTo(name) && !(each.sharedItsFile && isItsRank);
  });
}

// A file that could not be read may have been one of those wanted, and has left its note.
void keepWanted(std::vector<LoadingHost>& hosts, const std::vector<std::string>& wanted,
                const Notes& notes) {
  std::vector<std::string> names;
  for (const LoadingHost& each : hosts) names.push_back(each.host.name);
  std::erase_if(hosts, [&](const LoadingHost& each) {
    return std::none_of(wanted.begin(), wanted.end(),
                        [&](const std::string& name) { return answersTo(each, name); });
  });
  const bool anyFailed = std::any_of(notes.all().begin(), notes.all().end(), [](const Note& note) {
    return note.type == &note::kHostUnreadable;
  });
  if (anyFailed && !hosts.empty()) return;
  for (const std::string& name : wanted) {
    const auto answers = [&](const LoadingHost& each) { return answersTo(each, name); };
    if (std::none_of(hosts.begin(), hosts.end(), answers)) throw noSuchHost(name, names);
  }
}

void noteMissingRanks(const std::vector<LoadingHost>& hosts, Notes& notes) {
  std::set<uint32_t> ranks;
  uint32_t worldSize = 0;
  for (const LoadingHost& each : hosts) {
    if (each.host.rank) ranks.insert(*each.host.rank);
    worldSize = std::max(worldSize, each.host.worldSize.value_or(0));
  }
  if (ranks.empty() || ranks.size() >= worldSize) return;
  notes.add(note::kRanksMissing, {},
            std::to_string(ranks.size()) + " of " + std::to_string(worldSize) + " ranks");
}

std::vector<HostClock> wallClocksOf(const std::vector<LoadingHost>& hosts, Notes& notes) {
  std::vector<int64_t> startsNs;
  std::set<const Candidate*> firstFiles;
  for (const LoadingHost& each : hosts) {
    if (each.anchor.wallClockNs) startsNs.push_back(*each.anchor.wallClockNs);
    firstFiles.insert(&each.file());
  }
  std::sort(startsNs.begin(), startsNs.end());
  const int64_t middleNs = startsNs.empty() ? 0 : startsNs[startsNs.size() / 2];
  const auto earliest = std::lower_bound(startsNs.begin(), startsNs.end(), middleNs - kSameJobNs);

  std::vector<HostClock> clocks;
  for (const LoadingHost& each : hosts) {
    const std::optional<int64_t> startNs = each.anchor.wallClockNs;
    HostClock& clock = clocks.emplace_back(HostClock{std::min(each.anchor.offset, kMaxSpan / 4)});
    if (startNs && std::abs(*startNs - middleNs) <= kSameJobNs) {
      clock.offset += (*startNs - *earliest) * kPicosPerNano;
      clock.method = ClockMethod::kWallClock;
    } else if (firstFiles.size() == 1) {
      clock.method = ClockMethod::kWallClock;
    } else if (each.host.eventCount > 0) {
      notes.add(note::kClocksUnrelated, {}, each.host.name);
    }
  }
  return clocks;
}

std::vector<LoadingHost> hostsOf(Trace& trace, std::vector<ReadFile> files, bool isRange) {
  shareProgramFiles(trace, files);
  std::vector<LoadingHost> ofFiles;
  ofFiles.reserve(files.size());
  for (ReadFile& read : files) ofFiles.push_back(startLoading(trace, std::move(read)));
  std::vector<LoadingHost> hosts;
  for (LoadingHost& joined : joinRecordings(trace.types, std::move(ofFiles))) {
    for (LoadingHost& part : splitIntoHosts(trace, std::move(joined), isRange)) {
      hosts.push_back(std::move(part));
    }
  }
  takeRanksFromFileNames(hosts);
  numberRanks(hosts);
  dropMergedCopies(hosts, trace.notes);
  std::stable_sort(hosts.begin(), hosts.end(), [](const LoadingHost& a, const LoadingHost& b) {
    return a.host.rank.value_or(UINT32_MAX) < b.host.rank.value_or(UINT32_MAX);
  });
  giveUniqueNames(hosts);
  return hosts;
}

}  // namespace

Assembly assembleHosts(Trace& trace, std::vector<ReadFile> files,
                       const std::vector<std::string>& wantedHosts, bool isRange) {
  std::vector<LoadingHost> hosts = hostsOf(trace, std::move(files), isRange);
  if (!wantedHosts.empty()) keepWanted(hosts, wantedHosts, trace.notes);
  noteMissingRanks(hosts, trace.notes);
  const std::vector<HostClock> clocks = wallClocksOf(hosts, trace.notes);

  Assembly assembly;
  assembly.isAligned = std::all_of(hosts.begin(), hosts.end(), [&](const LoadingHost& each) {
    return each.isAligned && &each.file() == &hosts[0].file();
  });
  for (LoadingHost& each : hosts) addHost(trace, std::move(static_cast<ImportedHost&>(each)));
  if (hosts.size() > 1) trace.setClocks(clocks);
  for (size_t id = 0; id < hosts.size(); ++id) {
    const Picos anchor = trace.hosts[id].clock.offset - hosts[id].anchor.offset;
    for (const LoadingHost::Source& source : hosts[id].sources) {
      assembly.offsetOfFile[source.file] = anchor + source.offset;
    }
  }
  return assembly;
}

}  // namespace tracelane
