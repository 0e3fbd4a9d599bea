#pragma once

#include <deque>
#include <vector>

#include "core/model/host_set.h"
#include "core/model/links/collective_details.h"

namespace tracelane {

// One collective on one rank, with what its other members show about it.
struct MatchedCall : CollectiveCall {
  HostId host;
  // Null outside the steps.
  const Step* step;
  const CollectiveDetails* details;
  // While its device did not compute.
  Picos exposed;

  // The rest hold only where it was found on more than one rank or device.
  uint32_t members = 1;
  // Equal for all of its members.
  uint32_t match = 0;
  // The call of the member that arrived last.
  uint32_t last = 0;
  // All members end together, so the last to arrive takes the least time, and only transfers.
  Picos transfer = 0;

  [[nodiscard]] bool isMatched() const { return members > 1; }
  [[nodiscard]] Picos wait() const { return isMatched() ? duration - transfer : 0; }
};

struct CollectiveCalls {
  // By host, and then by start.
  std::vector<MatchedCall> calls;
  std::deque<CollectiveDetails> details;
};

CollectiveCalls matchCollectives(HostSet& hostSet);

}  // namespace tracelane
