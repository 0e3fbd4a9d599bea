#include "core/analysis/summaries/roofline_points.h"

#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/model/ops/instruction_text.h"

namespace tracelane {

std::vector<RooflinePoint> findRooflinePoints(HostSet& hostSet) {
  const Hardware& hardware = hostSet.hardware();
  const bool onDevice = hostSet.ops().hasDeviceOps();
  std::vector<RooflinePoint> points;
  for (const OpRow& op : hostSet.ops().instructions) {
    const bool isTorch = hostSet.roles()[op.example].has(trait::kTorchOp);
    if (op.onDevice != onDevice || isTorch || (std::isnan(op.flops) && std::isnan(op.bytes)))
      continue;
    const Precision precision =
        hardware.precisionOf(precisionOf(op.origin), op.tensorCoreTime > 0, op.flopsPerSecond());
    points.push_back({op, op.category, std::string(op.instruction), &op, &hardware, precision,
                      hardware.peakAt(precision)});
  }
  for (const ShapeRow& row : hostSet.shapes()) {
    if (std::isnan(row.flops) || (row.deviceTime > 0) != onDevice) continue;
    RooflinePoint& point = points.emplace_back(
        RooflinePoint{row.work(), row.op, std::string(row.op), nullptr, &hardware,
                      row.precision(hardware), hardware.peakAt(row.precision(hardware))});
    point.operation.append(" ").append(onOneLine(row.shapes));
    point.self = point.total;
  }

  sortBy(points, [](const RooflinePoint& point) { return -point.self; });
  return points;
}

std::vector<std::string> rooflineWarnings(HostSet& hostSet,
                                          const std::vector<RooflinePoint>& points) {
  const Hardware& hardware = hostSet.hardware();
  std::vector<std::string> warnings;
  if (std::isnan(hardware.peakFlopsPerSecond + hardware.peakBytesPerSecond)) {
    warnings.emplace_back("This hardware's peak rates are not known, so neither is efficiency.");
  }
  if (points.empty())
    warnings.emplace_back("No op has the shapes or the program to count its FLOPs from.");
  const OpTable& ops = hostSet.ops();
  const PicoSum whole = ops.selfTime(ops.hasDeviceOps());
  PicoSum uncosted = whole;
  for (const RooflinePoint& point : points) uncosted -= std::isnan(point.flops) ? 0 : point.self;
  if (!points.empty() && uncosted > whole / 1000) {
    warnings.push_back(
        sentence("Ops with {} of op time ({}) have no count of FLOPs, and are not rated.",
                 {timeText(fromMillis(toMillis(uncosted))), percentText(uncosted, whole)}));
  }
  return warnings;
}

}  // namespace tracelane
