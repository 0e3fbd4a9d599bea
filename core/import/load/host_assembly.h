#pragma once

// From a host for each file to a host for each process, in rank order and on one timeline.

#include <map>
#include <string>
#include <vector>

#include "core/import/load/loading_host.h"

namespace tracelane {

struct ReadFile {
  const Candidate* file;
  ImportedHost imported;
};

struct Assembly {
  // Where the first event of each file lies on the timeline.
  std::map<const Candidate*, Picos> offsetOfFile;
  // All hosts come from one export, and are aligned already.
  bool isAligned = false;
};

// Adds the hosts to a trace that has none. With `wantedHosts`, only those, or it throws.
Assembly assembleHosts(Trace& trace, std::vector<ReadFile> files,
                       const std::vector<std::string>& wantedHosts, bool isRange);

}  // namespace tracelane
