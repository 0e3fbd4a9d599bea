#pragma once

#include <string>
#include <vector>

#include "core/import/host_draft.h"

namespace tracelane {

// Lines further apart than this, about six days, do not share a time base.
constexpr uint64_t kMaxLineGapNs = kMaxSpan / 2 / kPicosPerNano;

inline bool linesAreNear(int64_t aNs, int64_t bNs) {
  return static_cast<uint64_t>(std::max(aNs, bNs)) - static_cast<uint64_t>(std::min(aNs, bNs)) <=
         kMaxLineGapNs;
}

struct PlaneLine {
  int64_t id = 0;
  int64_t displayId = 0;
  std::string name;
  std::string displayName;
  int64_t timestampNs = 0;
  Clock* clock = nullptr;
  Track events;
};

// Makes the tracks of the draft's last process, once its names are known: joins lines that share an
// id, and gives counters and async events tracks of their own.
void addPlaneTracks(HostDraft& draft, std::vector<PlaneLine> lines, TypeId firstType);

}  // namespace tracelane
