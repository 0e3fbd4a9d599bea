#pragma once

// Which hosts a file holds, and which of them each of its processes belongs to.

#include <optional>
#include <string>
#include <vector>

#include "core/import/imported_host.h"

namespace tracelane {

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
