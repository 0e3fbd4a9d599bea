#include "core/xprof/step_summary.h"

namespace tracelane {
namespace {

constexpr size_t kTopOps = 10;

struct OpShares {
  double count = 0;
  double eagerPercent = kUnknown;
  double idlePercent = kUnknown;
};

OpShares sharesOf(const OpTable& ops, bool onDevice) {
  OpShares shares;
  Picos eager = 0;
  for (const OpRow& row : ops.frameworkOps) {
    if (row.onDevice != onDevice) continue;
    shares.count += row.count;
    eager += row.eager ? row.self : 0;
  }
  const double busyMs = toMillis(ops.selfTime(onDevice));
  const double idleMs = toMillis(ops.idleTime(onDevice));
  shares.eagerPercent = 100 * toMillis(eager) / busyMs;
  shares.idlePercent = 100 * idleMs / (busyMs + idleMs);
  return shares;
}

// Of the devices' compute.
double percentIn16Bit(HostSet& hostSet) {
  double narrowMs = 0;
  double allMs = 0;
  for (const HostId host : hostSet.hosts()) {
    for (const Tally& tally : hostSet.model().measurements(host).tallies) {
      const bool narrow = tally.activity == Activity::kCompute16;
      if (narrow) narrowMs += toMillis(tally.total);
      if (narrow || tally.activity == Activity::kCompute32) allMs += toMillis(tally.total);
    }
  }
  return 100 * narrowMs / allMs;
}

double planeFigure(HostSet& hostSet, std::string_view key) {
  for (const Process& process : hostSet.trace().processes) {
    const auto value = hostSet.trace().property(process.properties, key).number();
    if (value && process.host == hostSet.hosts()[0]) return *value;
  }
  return kUnknown;
}

void addShares(Table& table, HostSet& hostSet) {
  const OpShares host = sharesOf(hostSet.ops(), false);
  const OpShares device = sharesOf(hostSet.ops(), true);
  const auto percent = [&](std::string_view key, double value) {
    table.property(key, value, 1, "%");
  };
  percent("host_tf_op_percent", 100 * host.count / (host.count + device.count));
  percent("device_tf_op_percent", 100 * device.count / (host.count + device.count));
  percent("host_op_time_eager_percent", host.eagerPercent);
  percent("device_op_time_eager_percent", device.eagerPercent);
  percent("mxu_utilization_percent", planeFigure(hostSet, "matrix_unit_utilization_percent"));
  percent("hbm_utilization_percent", planeFigure(hostSet, "hbm_utilization_percent"));
  percent("host_idle_time_percent", host.idlePercent);
  percent("device_idle_time_percent", device.idlePercent);
  percent("device_duty_cycle_percent", 100 - device.idlePercent);
  if (hostSet.hardware().kind == ProcessKind::kGpu) {
    percent("device_compute_16bit_percent", percentIn16Bit(hostSet));
    percent("device_compute_32bit_percent", 100 - percentIn16Bit(hostSet));
  }
  table.property("remark_text", "").property("remark_color", "");
}

Table topOps(HostSet& hostSet) {
  const bool gpu = hostSet.hardware().kind == ProcessKind::kGpu;
  Table table("Top device ops",
              "selfTimePercent|Time (%)\ncumulativeTimePercent|Cumulative time (%)\n"
              "category|Category|s\noperation|Operation|s");
  table.addColumns(gpu ? "flopRate|GFLOPs/Sec\ntcEligibility|TensorCore eligibility|b\n"
                         "tcUtilization|Op is using TensorCore|b"
                       : "flopRate|Bf16 Normalized Flop Rate(GFLOPs/Sec)");
  const double totalMs = toMillis(hostSet.ops().selfTime(true));
  double cumulative = 0;
  for (const OpRow& op : hostSet.ops().frameworkOps) {
    if (!op.onDevice || table.rowCount() == kTopOps) continue;
    const double share = toMillis(op.self) / totalMs;
    table.row(op.event).numbers({share, cumulative += share});
    table.text(op.type).text(op.name).number(op.gigaflopsPerSecond());
    if (gpu)
      table.flag(op.tensorCoreTime > 0 || mayUseTensorCores(op.name)).flag(op.tensorCoreTime > 0);
  }
  addShares(table, hostSet);
  return table;
}

Table runEnvironment(HostSet& hostSet) {
  Table table("Run environment", "host_id||s\ncommand_line||s\nstart_time||s\nbns_address||s");
  const auto hosts = static_cast<double>(hostSet.hosts().size());
  table.property("host_count", hosts, 0)
      .property("task_count", hosts, 0, " (num tasks per host = 1)")
      .property("device_type", hostSet.hardware().deviceType)
      .property("device_core_count", static_cast<double>(hostSet.hardware().deviceCount), 0);
  return table;
}

Table recommendations(HostSet& hostSet, const StepSummary& summary) {
  Table table("Where to look next", "tip_type||s\nlink||s\ndescription||s");
  const auto tip = [&](const char* type, const char* link, const char* description) {
    table.row().text(type).text(link).text(description);
  };
  tip("faq", "tracelane explain", "What costs the most time, and what to try");
  tip("host", "input_pipeline_analyzer", "Which input ops the steps wait for");
  tip("host", "trace_viewer", "What the host does while the device is idle");
  tip("device", "framework_op_stats", "Which ops take the device's time");
  tip("device", "roofline_model", "Whether arithmetic or memory limits each op");

  const std::string_view level = summary.input.level;
  const bool wide = hostSet.hardware().kind == ProcessKind::kGpu && percentIn16Bit(hostSet) < 10;
  table.property("bottleneck", level)
      .property("statement", summary.input.statement)
      .property("kernel_launch_bottleneck", summary.kernelLaunch.level)
      .property("kernel_launch_statement", summary.kernelLaunch.statement)
      .property("all_other_bottleneck", summary.allOther.level)
      .property("all_other_statement", summary.allOther.statement)
      .property("device_collectives_bottleneck", summary.collectives.level)
      .property("device_collectives_statement", summary.collectives.statement)
      .property("precision_statement",
                wide ? "Going by kernel names and shapes, under a tenth of the device's compute "
                       "is in 16 bits. Mixed precision may speed it up."
                     : "")
      .property("non_bottleneck_tip_types", level == "host"     ? "device"
                                            : level == "device" ? "host"
                                                                : "");
  return table;
}

Report run(HostSet& hostSet, const ToolOptions&) {
  const StepSummary summary(hostSet);
  Report report{.mainTable = 1};
  report.tables.push_back(topOps(hostSet));
  report.tables.push_back(summary.table(hostSet));
  report.tables.push_back(runEnvironment(hostSet));
  report.tables.push_back(recommendations(hostSet, summary));
  report.tables.emplace_back("Inference latency",
                             "percentile||s\nhostTimeMs|Host time (in ms)\n"
                             "deviceTimeMs|Device time (in ms)\n"
                             "communicationTimeMs|Host-device communication time (in ms)\n"
                             "totalTimeMs|Total latency (in ms)");
  report.tables.emplace_back("", "");
  report.tables.push_back(diagnosticsTable(stepWarnings(hostSet)));
  return report;
}

std::string_view missing(HostSet& hostSet) {
  return missingOps(hostSet).empty() ? std::string_view() : missingSteps(hostSet);
}

}  // namespace

extern const Tool kOverviewPage{"overview_page", "Overview", missing, run};

}  // namespace tracelane
