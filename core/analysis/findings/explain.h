#pragma once

#include <array>

#include "core/analysis/findings/finding.h"
#include "core/model/host_set.h"

namespace tracelane {

struct Explanation {
  bool healthy = true;
  std::string summary;
  std::optional<TimeSplit> typicalStep;
  // The costliest first.
  std::vector<Finding> findings;
};

Explanation explain(HostSet& allHosts);

}  // namespace tracelane
