#include "core/xprof/tool.h"

namespace tracelane {
namespace {

constexpr std::string_view kLeadingColumns =
    "rank|Rank\nhost_or_device|Host/device|s\ntype|Operation Type|s\noperation|Operation Name|s\n"
    "occurrences|#Occurrences\ntotal_time|Total time (us)\navg_time|Avg. time (us)\n"
    "total_self_time|Total self-time (us)\navg_self_time|Avg. self-time (us)\n"
    "device_total_self_time_percent|Total self-time on Device (%)\n"
    "device_cumulative_total_self_time_percent|Cumulative total-self time on Device (%)\n"
    "host_total_self_time_percent|Total self-time on Host (%)\n"
    "Host_cumulative_total_self_time_percent|Cumulative total-self time on Host (%)\n"
    "measured_flop_rate|Normalized FLOP Rate (FLOPs/s)\nmodel_flop_rate|Model FLOP Rate (GFLOP/s)\n"
    "measured_memory_bw|Measured Memory BW (GBytes/Sec)\n"
    "operational_intensity|Operational Intensity (FLOPs/Byte)";

void addSide(Table& table, HostSet& hostSet, bool onDevice, bool withIdle) {
  const OpTable& ops = hostSet.ops();
  const Hardware& hardware = hostSet.hardware();
  const Picos idleTime = withIdle ? ops.idleTime(onDevice) : 0;
  const double sideUs = toMicros(ops.selfTime(onDevice) + idleTime);
  double cumulative = 0;
  const auto addRow = [&](const OpRow& op) {
    const double selfUs = toMicros(op.self);
    const double share = sideUs > 0 ? selfUs / sideUs : 0;
    cumulative += share;
    table.row(op.event).number(static_cast<double>(table.rowCount()));
    table.text(onDevice ? "Device" : "Host").text(op.type).text(op.name);
    table.numbers({op.count, toMicros(op.total), toMicros(op.total) / op.count, selfUs,
                   selfUs / op.count, onDevice ? share : 0, onDevice ? cumulative : 0,
                   onDevice ? 0 : share, onDevice ? 0 : cumulative, op.gigaflopsPerSecond(),
                   op.gigaflopsPerSecond(), op.gibibytesPerSecond(), op.flops / op.bytes});
    if (hardware.kind == ProcessKind::kGpu) {
      table.number(toMicros(op.tensorCoreTime) / toMicros(op.kernelTime));
    }
    table.text(onDevice ? hardware.boundBy(op.flops, op.bytes) : "Unknown");
    table.text(op.eager ? "Eager" : "Function");
  };

  OpRow idle{{.total = idleTime, .self = idleTime, .flops = kUnknown, .bytes = kUnknown}};
  idle.name = idle.type = "IDLE";
  bool idleIsDue = withIdle && (!onDevice || hardware.kind != ProcessKind::kHost);
  for (const OpRow& op : ops.frameworkOps) {
    if (op.onDevice != onDevice) continue;
    if (idleIsDue && idleTime > op.self) {
      addRow(idle);
      idleIsDue = false;
    }
    addRow(op);
  }
  if (idleIsDue) addRow(idle);
}

Report run(HostSet& hostSet, const ToolOptions&) {
  Report report;
  for (const bool withIdle : {true, false}) {
    Table& table = report.tables.emplace_back(
        withIdle ? "Ops and idle time" : "Ops without idle time", kLeadingColumns);
    if (hostSet.hardware().kind == ProcessKind::kGpu) {
      table.addColumns("gpu_tensorcore_utilization|GPU TensorCore utilization");
    }
    table.addColumns("bound_by|Bound by|s\neager|Execution mode|s");
    addSide(table, hostSet, true, withIdle);
    addSide(table, hostSet, false, withIdle);
  }
  return report;
}

}  // namespace

extern const Tool kFrameworkOpStats{"framework_op_stats", "Framework ops", missingOps, run};

}  // namespace tracelane
