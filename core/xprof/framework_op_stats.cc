#include "core/analysis/summaries/op_shares.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

Table opsTable(HostSet& hostSet, bool withIdle) {
  const OpTable& ops = hostSet.ops();
  const Hardware* hardware = &hostSet.hardware();
  const bool hasDevice = hardware->kind != ProcessKind::kHost;
  std::vector<OpShare> rows =
      frameworkOpShares(ops, true, withIdle && hasDevice ? &ops.deviceIdle : nullptr);
  for (const OpShare& row : frameworkOpShares(ops, false, withIdle ? &ops.hostIdle : nullptr))
    rows.push_back(row);

  TableBuilder<OpShare> table(std::move(rows));
  table.rank("rank", "Rank");
  table.text("host_or_device", "Host/device",
             [](auto& row) { return row->onDevice ? "Device" : "Host"; });
  table.text("type", "Operation Type", [](auto& row) { return row->type; });
  table.text("operation", "Operation Name", [](auto& row) { return row->name; });
  table.number("occurrences", "#Occurrences", [](auto& row) { return row->count; });
  table.number("total_time", "Total time (us)", [](auto& row) { return toMicros(row->total); });
  table.number("avg_time", "Avg. time (us)",
               [](auto& row) { return toMicros(row->total) / row->count; });
  table.number("total_self_time", "Total self-time (us)",
               [](auto& row) { return toMicros(row->self); });
  table.number("avg_self_time", "Avg. self-time (us)",
               [](auto& row) { return toMicros(row->self) / row->count; });
  table.number("device_total_self_time_percent", "Total self-time on Device (%)",
               [](auto& row) { return row->onDevice ? row.share : 0; });
  table.number("device_cumulative_total_self_time_percent",
               "Cumulative total-self time on Device (%)",
               [](auto& row) { return row->onDevice ? row.cumulative : 0; });
  table.number("host_total_self_time_percent", "Total self-time on Host (%)",
               [](auto& row) { return row->onDevice ? 0 : row.share; });
  table.number("Host_cumulative_total_self_time_percent", "Cumulative total-self time on Host (%)",
               [](auto& row) { return row->onDevice ? 0 : row.cumulative; });
  table.number("measured_flop_rate", "Normalized FLOP Rate (FLOPs/s)",
               [](auto& row) { return row->gigaflopsPerSecond(); });
  table.number("model_flop_rate", "Model FLOP Rate (GFLOP/s)",
               [](auto& row) { return row->gigaflopsPerSecond(); });
  table.number("measured_memory_bw", "Measured Memory BW (GBytes/Sec)",
               [](auto& row) { return row->gibibytesPerSecond(); });
  table.number("operational_intensity", "Operational Intensity (FLOPs/Byte)",
               [](auto& row) { return row->flopsPerByte(); });
  if (hardware->kind == ProcessKind::kGpu) {
    table.number("gpu_tensorcore_utilization", "GPU TensorCore utilization",
                 [](auto& row) { return row->tensorCoreTime / row->kernelTime; });
  }
  table.text("bound_by", "Bound by", [hardware](auto& row) {
    return row->onDevice ? hardware->boundBy(row->flops, row->bytes) : "Unknown";
  });
  table.text("eager", "Execution mode",
             [](auto& row) { return row->eager ? "Eager" : "Function"; });
  table.event([](auto& row) { return row->event; });
  return table.finish();
}

Report run(HostSet& hostSet, const ToolOptions&) {
  checkRowCount(hostSet.ops().frameworkOps.size());
  return {{{"Ops and idle time", opsTable(hostSet, true)},
           {"Ops without idle time", opsTable(hostSet, false)}}};
}

}  // namespace

extern const Tool kFrameworkOpStats{"framework_op_stats", "Framework ops", missingOps, run};

}  // namespace tracelane
