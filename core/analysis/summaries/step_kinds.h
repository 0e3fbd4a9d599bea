#pragma once

#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// Figures of some steps, each taken on its slowest host.
struct StepFigures {
  size_t count = 0;
  Picos p50 = 0;
  Picos p99 = 0;
  PicoSum total = 0;
  // Over the time from step to step. Unknown where the markers give no tokens.
  double tokensPerSecond = kUnknown;
};

// A server's iterations within one power of two of tokens.
struct SizeSummary : StepFigures {
  int64_t minTokens = INT64_MAX;
  int64_t maxTokens = 0;
};

struct KindSummary : StepFigures {
  std::string_view name;
  // In order of their start.
  std::vector<const SharedStep*> steps;
  // Of the time of all steps.
  double share = 0;

  // The rest describe the typical step, and leave out those that compile or lost their kernels.
  Picos duration = 0;
  Picos period = 0;
  Picos spread = 0;
  // The middle half of the steps, on all hosts, averaged and scaled to add up to `duration`.
  TimeSplit split;
  std::vector<const SharedStep*> middle;
  // A step of about that duration.
  const Step* example = nullptr;
  // False where all lost their kernels, so that `split` means nothing.
  bool isAccounted = true;
  std::vector<SizeSummary> sizes;
};

// The costliest first.
std::vector<KindSummary> summariseKinds(HostSet& hostSet);

// Whether it compiles for long enough that it shows nothing about the others.
bool compiles(const MeasuredStep& step);

struct DeviceSummary {
  HostId host;
  DeviceIndex device;
  // Empty for a host with no device.
  std::string_view name;
  TimeSplit split;
};

// Each working device in a kind's typical step or, for null, in the whole profile.
std::vector<DeviceSummary> summariseDevices(HostSet& hostSet, const KindSummary* kind);

}  // namespace tracelane
