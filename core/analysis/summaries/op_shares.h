#pragma once

#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// An op, with its part of the time of its side: the host's or the device's.
struct OpShare {
  const OpRow* op;
  // Fractions. The second includes the rows before it.
  double share;
  double cumulative;

  const OpRow* operator->() const { return op; }
};

// The framework's ops of one side, with the most self time first. An `idle` row takes its place
// among them, and counts towards the whole.
std::vector<OpShare> frameworkOpShares(const OpTable& ops, bool onDevice,
                                       const OpRow* idle = nullptr);
// XLA's instructions, against the time of their side.
std::vector<OpShare> instructionShares(HostSet& hostSet, bool countsIdle);

}  // namespace tracelane
