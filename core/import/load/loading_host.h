#pragma once

#include <optional>
#include <vector>

#include "core/import/imported_host.h"
#include "core/import/load/candidate.h"

namespace tracelane {

// An imported host on its way from one for each file to one for each process.
struct LoadingHost : ImportedHost {
  struct Source {
    const Candidate* file;
    // Of the file's first event, from `anchor`.
    Picos offset = 0;
  };

  // The first event of the files that it came from. Hosts that shared a file share this.
  struct Anchor {
    std::optional<int64_t> wallClockNs;
    // Of the host's own first event.
    Picos offset = 0;
  };

  [[nodiscard]] const Candidate& file() const { return *sources[0].file; }

  // In time order.
  std::vector<Source> sources;
  Anchor anchor;
  bool sharedItsFile = false;
  // From an export, whose hosts are aligned already.
  bool isAligned = false;
};

}  // namespace tracelane
