#pragma once

#include <string>
#include <vector>

#include "core/model/host_set.h"
#include "core/model/links/collective_details.h"

namespace tracelane {

// The calls of one collective with one size, in one group.
struct CollectiveTotal : OpSums {
  std::string name;
  std::string group;
  double groupSize = kUnknown;
  double messageBytes = kUnknown;
  // While the device also computed. Unknown on a host.
  PicoSum hidden = 0;
  std::string_view type;

  [[nodiscard]] PicoSum exposed() const { return total - hidden; }
  [[nodiscard]] double hiddenPercent() const { return 100 * hidden / total; }
  [[nodiscard]] double algorithmBytesPerSecond() const {
    return messageBytes * count / total * kPicosPerSecond;
  }
  // Over one link, as NCCL's own tests count it.
  [[nodiscard]] double busBytesPerSecond() const;
};

// The most time first.
std::vector<CollectiveTotal> findCollectiveTotals(HostSet& hostSet);

}  // namespace tracelane
