#pragma once

#include <string>
#include <vector>

#include "core/store/trace.h"

namespace tracelane {

struct DividedHost {
  // Empty for what is left of a file beside its ranks.
  std::string name;
  std::optional<uint32_t> rank;
  std::optional<uint32_t> worldSize;
  // In the file's own time.
  std::vector<Recording> recordings;
  // They take the place of the file's.
  std::optional<std::vector<RawArg>> properties;
  // False for the export of a snapshot or a program.
  bool hasTimeline = true;
};

// A host that has not joined the trace yet, and so can still be split, joined or left out. Its
// first event is at time zero, and its ids of processes and tracks index its own lists.
struct ImportedHost {
  Host host;
  std::vector<Process> processes;
  std::vector<Track> tracks;
  // By process, where known: the entries of the file that were paired with another into one event.
  std::vector<uint64_t> pairedEntryCounts;
  // Where the format says that the file holds several processes of a job: they, and for each of
  // `processes` the one that it belongs to.
  std::vector<DividedHost> members;
  std::vector<size_t> memberOfProcess;
  // It is a rank of its job, though the file does not say which.
  bool isUnnumberedRank = false;
  // The hosts that an XSpace says it holds.
  std::vector<std::string> listedNames;
};

void addHost(Trace& trace, ImportedHost imported);

}  // namespace tracelane
