#include "core/analysis/summaries/roofline_points.h"
#include "core/model/ops/instruction_text.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

struct GroupedPoint : RooflinePoint {
  std::string_view group;
  // The sums are divided by it.
  double steps;
  size_t rank;
  // Fractions of the side's time.
  double totalShare;
  double share;
  double cumulative;
};

void addGroup(std::vector<GroupedPoint>& rows, const OpTable& ops,
              const std::vector<RooflinePoint>& points, std::string_view group, double steps) {
  const PicoSum whole = ops.selfTime(ops.hasDeviceOps()) + ops.idleTime(ops.hasDeviceOps());
  size_t rank = 0;
  double cumulative = 0;
  for (const RooflinePoint& point : points) {
    cumulative += point.self / whole;
    rows.push_back(
        {point, group, steps, ++rank, point.total / whole, point.self / whole, cumulative});
  }
}

// All the points as one, which XProf's page looks for at the head of each group.
RooflinePoint programOf(const Hardware& hardware, const std::vector<RooflinePoint>& points) {
  RooflinePoint program{{},
                        "Program",
                        "Program",
                        nullptr,
                        &hardware,
                        hardware.precision,
                        hardware.peakFlopsPerSecond};
  for (const RooflinePoint& point : points) {
    program.add({.total = point.self,
                 .self = point.self,
                 .flops = std::fmax(point.flops, 0),
                 .bytes = std::fmax(point.bytes, 0)});
  }
  program.count = 1;
  return program;
}

// That page cannot draw a null, and reads 0 as unknown.
Table pointsTable(HostSet& hostSet, std::vector<GroupedPoint> rows, double unknown) {
  const Trace* trace = &hostSet.trace();
  const auto cores = static_cast<double>(std::max<size_t>(1, hostSet.hardware().deviceCount));
  TableBuilder<GroupedPoint> table(std::move(rows));
  table.text("step", "Step", &GroupedPoint::group);
  table.number("rank", "Rank", &GroupedPoint::rank);
  table.text("category", "Category", &GroupedPoint::category);
  table.text("operation", "Operation", &GroupedPoint::operation);
  table.number("occurrences", "# Occurrences", [](auto& row) { return row.count / row.steps; });
  table.number("total_time", "Total time (us)",
               [](auto& row) { return toMicros(row.total) / row.steps; });
  table.number("avg_time", "Avg. time (us)",
               [](auto& row) { return toMicros(row.total) / row.count; });
  table.number("total_self_time", "Total self time (us)",
               [](auto& row) { return toMicros(row.self) / row.steps; });
  table.number("avg_self_time", "Avg. self time (us)",
               [](auto& row) { return toMicros(row.self) / row.count; });
  table.number("total_self_time_percent", "Total self time (%)", &GroupedPoint::share);
  table.number("cumulative_total_self_time_percent", "Cumulative total self time (%)",
               &GroupedPoint::cumulative);
  table.number("measured_flop_rate", "Normalized FLOP Rate (GFLOP/s)",
               &GroupedPoint::gigaflopsPerSecond);
  table.number("model_flop_rate", "Model FLOP Rate (GFLOP/s)", &GroupedPoint::gigaflopsPerSecond);
  table.number("measured_memory_bw", "Memory BW (GiB/s)", &GroupedPoint::gibibytesPerSecond);
  table.number("hbm_bw", "HBM BW (GiB/s)", &GroupedPoint::gibibytesPerSecond);
  table.number("vmem_write_bw", "Shm/L1 BW (GiB/s)", [unknown](auto&) { return unknown; });
  table.number("operational_intensity", "Operational Intensity (FLOP/Byte)",
               &GroupedPoint::flopsPerByte);
  table.number("hbm_operational_intensity", "HBM Operational Intensity (FLOP/Byte)",
               &GroupedPoint::flopsPerByte);
  table.number("vmem_write_operational_intensity", "Shm/L1 Operational Intensity (FLOP/Byte)",
               [unknown](auto&) { return unknown; });
  table.number("bottleneck_operational_intensity", "Bottleneck Operational Intensity (FLOP/Byte)",
               &GroupedPoint::flopsPerByte);
  table.text("bound_by", "Bound by", &GroupedPoint::boundBy);
  table.number("total_time_per_core", "Total time per core (us)",
               [cores](auto& row) { return toMicros(row.total) / row.steps / cores; });
  table.number("total_time_in_percentage", "Total time (%)", &GroupedPoint::totalShare);
  table.number("optimal_flop_rate", "Optimal FLOP Rate (GFLOP/s)",
               [](auto& row) { return row.gigaflopsPerSecond() / row.efficiency(); });
  table.number("roofline_efficiency", "Roofline efficiency (%)", &GroupedPoint::efficiency);
  table.number("compute_efficiency", "FLOP Rate / Peak (%)", &GroupedPoint::computeUse);
  table.number("max_mem_bw_utilization", "Max memory bandwidth utilization (%)",
               &GroupedPoint::memoryUse);
  table.flag("include_infeed_outfeed", "Include Infeed/Outfeed", [](auto&) { return true; });
  table.text("hlo_module_id", "Program ID",
             [](auto& row) { return row.instruction ? programIdOf(*row.instruction) : ""; });
  table.text("source_info", "Source Info", [trace](auto& row) {
    return row.instruction ? sourceOf(*trace, *row.instruction) : "";
  });
  table.event(&GroupedPoint::event);
  return table.finish();
}

Report run(HostSet& hostSet, const ToolOptions& options) {
  const Hardware& hardware = hostSet.hardware();
  const std::vector<RooflinePoint> points = findRooflinePoints(hostSet);
  checkRowCount(points.size());
  std::vector<GroupedPoint> rows;
  const auto add = [&](std::string_view group, size_t steps) {
    if (options.forFrontEnd && !points.empty()) {
      addGroup(rows, hostSet.ops(), {programOf(hardware, points)}, group,
               static_cast<double>(steps));
      rows.back().rank = 0;
    }
    addGroup(rows, hostSet.ops(), points, group, static_cast<double>(steps));
  };
  add("Total", 1);
  if (const size_t steps = hostSet.sharedSteps().size(); steps > 0) add("Average", steps);
  DataTable table("Roofline",
                  pointsTable(hostSet, std::move(rows), options.forFrontEnd ? 0 : kUnknown));
  table.property("device_type", hardware.deviceType)
      .property("peak_flop_rate", hardware.peakFlopsPerSecond / 1e9, 1)
      .property("peak_flop_rate_bits", std::to_string(bitsOf(hardware.precision)))
      .property("peak_hbm_bw", hardware.peakBytesPerSecond / (1 << 30), 1)
      .property("hbm_ridge_point", hardware.peakFlopsPerSecond / hardware.peakBytesPerSecond, 2);

  return {{table, diagnosticsTable(rooflineWarnings(hostSet, points))}};
}

}  // namespace

extern const Tool kRoofline{"roofline_model", "Roofline", missingCosts, run};

}  // namespace tracelane
