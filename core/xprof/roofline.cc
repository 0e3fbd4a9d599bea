#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/ops/instruction_text.h"
#include "core/xprof/step_summary.h"

namespace tracelane {
namespace {

constexpr std::string_view kColumns =
    "step|Step|s\nrank|Rank\ncategory|Category|s\noperation|Operation|s\noccurrences|# "
    "Occurrences\n"
    "total_time|Total time (us)\navg_time|Avg. time (us)\ntotal_self_time|Total self time (us)\n"
    "avg_self_time|Avg. self time (us)\ntotal_self_time_percent|Total self time (%)\n"
    "cumulative_total_self_time_percent|Cumulative total self time (%)\n"
    "measured_flop_rate|Normalized FLOP Rate (GFLOP/s)\nmodel_flop_rate|Model FLOP Rate (GFLOP/s)\n"
    "measured_memory_bw|Memory BW (GiB/s)\nhbm_bw|HBM BW (GiB/s)\nvmem_write_bw|Shm/L1 BW (GiB/s)\n"
    "operational_intensity|Operational Intensity (FLOP/Byte)\n"
    "hbm_operational_intensity|HBM Operational Intensity (FLOP/Byte)\n"
    "vmem_write_operational_intensity|Shm/L1 Operational Intensity (FLOP/Byte)\n"
    "bottleneck_operational_intensity|Bottleneck Operational Intensity (FLOP/Byte)\n"
    "bound_by|Bound by|s\ntotal_time_per_core|Total time per core (us)\n"
    "total_time_in_percentage|Total time (%)\noptimal_flop_rate|Optimal FLOP Rate (GFLOP/s)\n"
    "roofline_efficiency|Roofline efficiency (%)\ncompute_efficiency|FLOP Rate / Peak (%)\n"
    "max_mem_bw_utilization|Max memory bandwidth utilization (%)\n"
    "include_infeed_outfeed|Include Infeed/Outfeed|b\nhlo_module_id|Program ID|s\n"
    "source_info|Source Info|s";

struct Point : OpSums {
  std::string_view category;
  std::string operation;
  const OpRow* instruction = nullptr;
};

// The ops whose cost is known, with the most time first.
std::vector<Point> findPoints(HostSet& hostSet, bool onDevice) {
  std::vector<Point> points;
  for (const OpRow& op : hostSet.ops().instructions) {
    const bool isTorch = hostSet.roles()[op.example].has(trait::kTorchOp);
    if (op.onDevice != onDevice || isTorch || (std::isnan(op.flops) && std::isnan(op.bytes)))
      continue;
    points.push_back({op, op.category, std::string(op.instruction), &op});
  }
  for (const ShapeRow& row : hostSet.shapes()) {
    if (std::isnan(row.flops) || (row.deviceTime > 0) != onDevice) continue;
    Point& point = points.emplace_back(Point{row.work(), row.op, std::string(row.op)});
    point.operation.append(" ").append(row.shapes);
    point.self = point.total;
  }
  sortBy(points, [](const Point& point) { return -point.self; });
  return points;
}

// The sums are divided by `steps`.
void addGroup(Table& table, HostSet& hostSet, const std::vector<Point>& points,
              std::string_view group, double steps) {
  const Hardware& hardware = hostSet.hardware();
  const OpTable& ops = hostSet.ops();
  const double allUs =
      toMicros(ops.selfTime(ops.hasDeviceOps()) + ops.idleTime(ops.hasDeviceOps()));
  const auto cores = static_cast<double>(std::max<size_t>(1, hardware.deviceCount));
  double rank = 0;
  double cumulative = 0;
  for (const Point& op : points) {
    const double totalUs = toMicros(op.total);
    const double selfUs = toMicros(op.self);
    const double rate = op.gigaflopsPerSecond();
    const double intensity = op.flops / op.bytes;
    const double computeUse = rate * 1e9 / hardware.peakFlopsPerSecond;
    const double memoryUse = op.bytes / totalUs * 1e6 / hardware.peakBytesPerSecond;
    const double efficiency =
        std::isnan(computeUse + memoryUse) ? kUnknown : std::max(computeUse, memoryUse);
    table.row(op.event).text(group).number(++rank).text(op.category).text(op.operation);
    table.numbers({op.count / steps, totalUs / steps, totalUs / op.count, selfUs / steps,
                   selfUs / op.count, selfUs / allUs, cumulative += selfUs / allUs, rate, rate,
                   op.gibibytesPerSecond(), op.gibibytesPerSecond(), kUnknown, intensity, intensity,
                   kUnknown, intensity});
    table.text(hardware.boundBy(op.flops, op.bytes));
    table.numbers({totalUs / steps / cores, totalUs / allUs, rate / efficiency, efficiency,
                   computeUse, memoryUse});
    table.flag(true).text(op.instruction ? programIdOf(*op.instruction) : "");
    table.text(op.instruction ? sourceOf(hostSet.trace(), *op.instruction) : "");
  }
}

Report run(HostSet& hostSet, const ToolOptions&) {
  const Hardware& hardware = hostSet.hardware();
  const std::vector<Point> points = findPoints(hostSet, hostSet.ops().hasDeviceOps());
  Report report;
  Table& table = report.tables.emplace_back("Roofline", kColumns);
  addGroup(table, hostSet, points, "Total", 1);
  if (const size_t steps = hostSet.sharedSteps().size(); steps > 0) {
    addGroup(table, hostSet, points, "Average", static_cast<double>(steps));
  }
  table.property("device_type", hardware.deviceType)
      .property("peak_flop_rate", hardware.peakFlopsPerSecond / 1e9, 1)
      .property("peak_flop_rate_bits", hardware.ratedForFloat32 ? "32" : "16")
      .property("peak_hbm_bw", hardware.peakBytesPerSecond / (1 << 30), 1)
      .property("hbm_ridge_point", hardware.peakFlopsPerSecond / hardware.peakBytesPerSecond, 2);

  std::vector<std::string_view> warnings;
  if (std::isnan(hardware.peakFlopsPerSecond + hardware.peakBytesPerSecond)) {
    warnings.emplace_back("This hardware's peak rates are not known, so neither is efficiency.");
  }
  if (points.empty())
    warnings.emplace_back("No op has the shapes or the program to count its FLOPs from.");
  report.tables.push_back(diagnosticsTable(warnings));
  return report;
}

std::string_view missing(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kHloOp) || hostSet.streamsHave(trait::kHloOp) ||
      (hostSet.threadsHave(trait::kTorchOp) && hostSet.threadsHave(trait::kShapes))) {
    return {};
  }
  return "The profile does not tell how many FLOPs and bytes its ops take. Record with "
         "record_shapes=True in PyTorch, or compile with XLA in JAX and TensorFlow.";
}

}  // namespace

extern const Tool kRoofline{"roofline_model", "Roofline", missing, run};

}  // namespace tracelane
