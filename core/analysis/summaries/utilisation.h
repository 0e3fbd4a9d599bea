#pragma once

#include <string>
#include <vector>

#include "core/analysis/summaries/step_choice.h"
#include "core/model/owners/owners.h"

namespace tracelane {

// The calls of one costed op in some steps, summed.
struct CostUse {
  double calls = 0;
  PicoSum time = 0;
  bool usesTensorCores = false;
  // What it ran at.
  Precision precision = Precision::k16;
};

// By CostIndex. On the devices or, for a host without any, on its threads.
std::vector<CostUse> findCostUses(HostSet& hostSet, const Hardware& hardware,
                                  std::span<const HostId> hosts, const StepChoice& steps);

// How much of the devices' arithmetic some steps use.
struct Utilisation {
  // A kind of step, one step, or the whole profile.
  std::string name;
  double steps = kUnknown;
  // The rest are of one device in one step. The duration is from step to step.
  PicoSum duration = 0;
  PicoSum busy = 0;
  double flops = kUnknown;
  // What its FLOPs take at the peak of each op's own precision.
  PicoSum timeAtPeak = kUnknown;
  PicoSum uncosted = 0;
  // The part of that which is in products, and so makes the FLOPs too few.
  PicoSum uncostedProducts = 0;
  PicoSum onTensorCores = 0;

  [[nodiscard]] double flopsPerSecond() const { return flops / duration * kPicosPerSecond; }
  [[nodiscard]] double mfuPercent() const { return 100 * timeAtPeak / duration; }
  [[nodiscard]] bool isLowerBound() const { return uncostedProducts > busy / 50; }
};

// For each kind of step or, with a name or a number, for that step.
std::vector<Utilisation> findUtilisation(HostSet& hostSet, const std::string& step);

}  // namespace tracelane
