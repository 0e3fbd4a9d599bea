#pragma once

#include <array>

#include "core/analysis/findings/finding.h"
#include "core/analysis/summaries/step_kinds.h"
#include "core/model/host_set.h"

namespace tracelane {

struct Explanation {
  bool healthy = true;
  std::string summary;
  // These two have the costliest first.
  std::vector<KindSummary> kinds;
  std::vector<Finding> findings;
  std::vector<DeviceSummary> devices;
};

Explanation explain(HostSet& allHosts);

}  // namespace tracelane
