#pragma once

#include <string>
#include <vector>

#include "core/analysis/summaries/step_choice.h"
#include "core/model/owners/owners.h"

namespace tracelane {

// The time of a module, a scope or a line of code. All but the self times include what is below it.
struct OwnerSums {
  PicoSum device = 0;
  PicoSum selfDevice = 0;
  PicoSum backwardDevice = 0;
  PicoSum host = 0;
  PicoSum selfHost = 0;
  PicoSum backwardHost = 0;
  double calls = 0;
  double kernels = 0;
  // Its longest work on a device, else a call of it.
  EventId event = kNoEvent;
  Picos longest = -1;
};

struct OwnerRow : OwnerSums {
  // kNoPath for the time that has no owner.
  PathIndex id = kNoPath;
  PathIndex parent = kNoPath;
  // Of a module: its row once repeats are folded.
  PathIndex folded = kNoPath;
  std::string name;
  std::string path;
  uint32_t depth = 0;
  bool isModule = false;
  // The modules that a folded row stands for.
  uint32_t instances = 1;
  // Of the device's time or, without a device, of the host's.
  double share = 0;
};

// In these three, each row comes before those below it, and the costliest of them first.
std::vector<OwnerRow> findModules(HostSet& hostSet, const StepChoice& steps);
std::vector<OwnerRow> findFoldedModules(HostSet& hostSet, const StepChoice& steps);
std::vector<OwnerRow> findCallPaths(HostSet& hostSet, const StepChoice& steps);
// Each line once, whoever called it.
std::vector<OwnerRow> findSourceLines(HostSet& hostSet, const StepChoice& steps);

void sortByCost(std::vector<OwnerRow>& rows);

struct FamilyTotal {
  KernelFamily family;
  double count = 0;
  PicoSum time = 0;
  PicoSum tensorCoreTime = 0;
  double share = 0;
  std::optional<DeviceWork> longest;
};

// Of all work on devices. The costliest first.
std::vector<FamilyTotal> findFamilies(HostSet& hostSet, const StepChoice& steps);

}  // namespace tracelane
