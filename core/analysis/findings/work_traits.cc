#include "core/analysis/findings/work_traits.h"

#include <algorithm>

#include "core/dialects/kernel_launch.h"
#include "core/dialects/owner_names.h"

namespace tracelane {
namespace {

using Piece = DeviceSample::Piece;
using Pieces = DeviceSample::Pieces;

bool isFusible(const DeviceSample& sample, const Piece& piece) {
  constexpr Picos kLongest = 10 * kPicosPerMicro;
  const KernelFamily family = piece.work.family;
  // With no op to tell, it may be a library's own change of layout.
  if (family == KernelFamily::kCopy && sample.siteOf(piece).op == kEmptyString) return false;
  return piece.work.isKernel && !piece.isClaimed && piece.event.duration < kLongest &&
         !multipliesMatrices(family) && family != KernelFamily::kOther &&
         family != KernelFamily::kSort;
}

}  // namespace

std::optional<Precision> precisionOf(const DeviceSample& sample, const Trace& trace,
                                     const Piece& piece) {
  if (!multipliesMatrices(piece.work.family)) return {};
  const CostIndex cost = sample.siteOf(piece).cost;
  if (cost != kNoCost) return sample.costUses[cost].precision;
  if (namesPlainFloatKernel(trace.strings[piece.work.name])) return Precision::k32;
  return {};
}

double blocksOf(const Trace& trace, const Piece& piece) {
  return volumeOf(readKernelLaunch(trace, piece.event, {}).grid);
}

double efficiencyOf(const DeviceSample& sample, CostIndex index) {
  constexpr double kLeastCallPicos = 50 * kPicosPerMicro;
  if (index == kNoCost) return kUnknown;
  const CostUse& use = sample.costUses[index];
  const CallCost& cost = sample.owners.sites().costs[index];
  const double computeSeconds = cost.flops / sample.hardware.peakAt(use.precision);
  const double memorySeconds = cost.bytes / sample.hardware.peakBytesPerSecond;
  const double callPicos = use.time / use.calls;
  if (!(computeSeconds + memorySeconds > 0) || !(callPicos >= kLeastCallPicos)) return kUnknown;
  return std::max(computeSeconds, memorySeconds) * kPicosPerSecond / callPicos;
}

std::vector<Pieces> runsOfSmallKernels(DeviceSample& sample) {
  constexpr size_t kShortestRun = 4;
  std::vector<Pieces> runs(1);
  for (Piece& piece : sample.pieces) {
    const Piece* last = runs.back().empty() ? nullptr : runs.back().back();
    const bool goesOn =
        last == nullptr || (last->track == piece.track && last->work.step == piece.work.step);
    if (!goesOn || !isFusible(sample, piece)) {
      if (runs.back().size() >= kShortestRun) runs.emplace_back();
      runs.back().clear();
    }
    if (isFusible(sample, piece)) runs.back().push_back(&piece);
  }
  if (runs.back().size() < kShortestRun) runs.pop_back();
  return runs;
}

}  // namespace tracelane
