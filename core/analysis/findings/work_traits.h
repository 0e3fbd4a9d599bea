#pragma once

// What the findings about a device's work go by. The table `device_sample` shows the same.

#include "core/analysis/findings/device_sample.h"

namespace tracelane {

// Of a product. Empty for other work, and where nothing tells.
std::optional<Precision> precisionOf(const DeviceSample& sample, const Trace& trace,
                                     const DeviceSample::Piece& piece);
double blocksOf(const Trace& trace, const DeviceSample::Piece& piece);
// The share of the roof that an op reaches. Unknown for one too short to judge.
double efficiencyOf(const DeviceSample& sample, CostIndex index);
// Short kernels that follow each other on a stream, and could be fused.
std::vector<DeviceSample::Pieces> runsOfSmallKernels(DeviceSample& sample);

}  // namespace tracelane
