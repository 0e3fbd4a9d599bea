#pragma once

#include <string>
#include <vector>

#include "core/store/trace.h"

namespace tracelane {

// A host that has not joined the trace yet, and so can still be split, joined or left out. Its
// first event is at time zero, and its ids of processes and tracks index its own lists.
struct ImportedHost {
  Host host;
  std::vector<Process> processes;
  std::vector<Track> tracks;
  // By process, where known: the entries of the file that were paired with another into one event.
  std::vector<uint64_t> pairedEntryCounts;
  // The hosts that an XSpace says it holds.
  std::vector<std::string> listedNames;
};

void addHost(Trace& trace, ImportedHost imported);

}  // namespace tracelane
