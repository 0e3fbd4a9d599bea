#pragma once

// Which hosts a file holds, and which of them each of its processes belongs to.

#include <optional>
#include <string>
#include <vector>

#include "core/import/imported_host.h"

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
};

struct HostDivision {
  // Empty where the file says nothing.
  std::vector<DividedHost> members;
  std::vector<size_t> memberOfProcess;
  // The file is an export, whose hosts are aligned already.
  bool isAligned = false;
};

// Also takes the hosts' labels off the names of the processes.
HostDivision divideAmongHosts(Trace& trace, ImportedHost& file);

}  // namespace tracelane
