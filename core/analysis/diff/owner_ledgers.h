#pragma once

#include <span>

#include "core/analysis/diff/step_ledger.h"
#include "core/model/host_set.h"

namespace tracelane {

// Where a host's step stands among those that a diff compares.
struct StepPlace {
  uint32_t place = StepLedger::kAbsent;
  // The hosts that recorded that step.
  double hosts = 1;
};

// The devices' time or, without any, the ops' time, under names that are the same on any hardware.
struct OwnerLedgers {
  // The owners of all of the set's hosts must have been asked for.
  void add(HostSet& hostSet, HostId host, std::span<const StepPlace> places);

  StepLedger families;
  // By the op that the program called, with its input shapes.
  StepLedger shapes;
  // Self times, with repeats folded.
  StepLedger modules;
};

}  // namespace tracelane
