#include "core/analysis/summaries/roofline_points.h"

#include "core/base/ordering.h"
#include "core/base/text.h"

namespace tracelane {

std::vector<RooflinePoint> findRooflinePoints(HostSet& hostSet) {
  const bool onDevice = hostSet.ops().hasDeviceOps();
  std::vector<RooflinePoint> points;
  for (const OpRow& op : hostSet.ops().instructions) {
    const bool isTorch = hostSet.roles()[op.example].has(trait::kTorchOp);
    if (op.onDevice != onDevice || isTorch || (std::isnan(op.flops) && std::isnan(op.bytes)))
      continue;
    points.push_back({op, op.category, std::string(op.instruction), &op});
  }
  for (const ShapeRow& row : hostSet.shapes()) {
    if (std::isnan(row.flops) || (row.deviceTime > 0) != onDevice) continue;
    RooflinePoint& point =
        points.emplace_back(RooflinePoint{row.work(), row.op, std::string(row.op)});
    point.operation.append(" ").append(onOneLine(row.shapes));
    point.self = point.total;
  }
  for (RooflinePoint& point : points) point.hardware = &hostSet.hardware();
  sortBy(points, [](const RooflinePoint& point) { return -point.self; });
  return points;
}

std::vector<std::string_view> rooflineWarnings(HostSet& hostSet, size_t pointCount) {
  const Hardware& hardware = hostSet.hardware();
  std::vector<std::string_view> warnings;
  if (std::isnan(hardware.peakFlopsPerSecond + hardware.peakBytesPerSecond)) {
    warnings.emplace_back("This hardware's peak rates are not known, so neither is efficiency.");
  }
  if (pointCount == 0)
    warnings.emplace_back("No op has the shapes or the program to count its FLOPs from.");
  return warnings;
}

}  // namespace tracelane
