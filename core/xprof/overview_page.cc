#include "core/analysis/summaries/op_shares.h"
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
  PicoSum eager = 0;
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

bool isSixteenBit(HostSet& hostSet, const Tally& tally) {
  const Trace& trace = hostSet.trace();
  if (!hostSet.roles()[tally.longest].has(trait::kShapes))
    return means(trace.name(tally.longest), Meaning::kSixteenBitKernel);
  return means(fieldOf(trace, tally.longest, Field::kTensorShapes).text(),
               Meaning::kSixteenBitShapes);
}

// Of the devices' compute.
double percentIn16Bit(HostSet& hostSet) {
  double narrowMs = 0;
  double allMs = 0;
  for (const HostId host : hostSet.hosts()) {
    for (const Tally& tally : hostSet.tallies(host).tallies) {
      if (tally.activity != Activity::kCompute) continue;
      allMs += toMillis(tally.total);
      if (isSixteenBit(hostSet, tally)) narrowMs += toMillis(tally.total);
    }
  }
  return 100 * narrowMs / allMs;
}

double planeFigure(HostSet& hostSet, Field field) {
  for (const Process& process : hostSet.trace().processes) {
    const auto value = propertyOf(hostSet.trace(), process.properties, field).number();
    if (value && process.host == hostSet.hosts()[0]) return *value;
  }
  return kUnknown;
}

void addShares(DataTable& table, HostSet& hostSet) {
  const OpShares host = sharesOf(hostSet.ops(), false);
  const OpShares device = sharesOf(hostSet.ops(), true);
  const auto percent = [&](std::string_view key, double value) {
    table.property(key, value, 1, "%");
  };
  percent("host_tf_op_percent", 100 * host.count / (host.count + device.count));
  percent("device_tf_op_percent", 100 * device.count / (host.count + device.count));
  percent("host_op_time_eager_percent", host.eagerPercent);
  percent("device_op_time_eager_percent", device.eagerPercent);
  percent("mxu_utilization_percent", planeFigure(hostSet, Field::kMatrixUnitUsePercent));
  percent("hbm_utilization_percent", planeFigure(hostSet, Field::kMemoryUsePercent));
  percent("host_idle_time_percent", host.idlePercent);
  percent("device_idle_time_percent", device.idlePercent);
  percent("device_duty_cycle_percent", 100 - device.idlePercent);
  if (hostSet.hardware().kind == ProcessKind::kGpu) {
    percent("device_compute_16bit_percent", percentIn16Bit(hostSet));
    percent("device_compute_32bit_percent", 100 - percentIn16Bit(hostSet));
  }
  table.property("remark_text", "").property("remark_color", "");
}

DataTable topOps(HostSet& hostSet) {
  std::vector<OpShare> rows = frameworkOpShares(hostSet.ops(), true);
  rows.resize(std::min(rows.size(), kTopOps));
  TableBuilder<OpShare> ops(std::move(rows));
  ops.number("selfTimePercent", "Time (%)", &OpShare::share);
  ops.number("cumulativeTimePercent", "Cumulative time (%)", &OpShare::cumulative);
  ops.text("category", "Category", [](auto& row) { return row->type; });
  ops.text("operation", "Operation", [](auto& row) { return row->name; });
  if (hostSet.hardware().kind == ProcessKind::kGpu) {
    ops.number("flopRate", "GFLOPs/Sec", [](auto& row) { return row->gigaflopsPerSecond(); });
    ops.flag("tcEligibility", "TensorCore eligibility", [](auto& row) {
      return row->tensorCoreTime > 0 || means(row->name, Meaning::kTensorCoreOp);
    });
    ops.flag("tcUtilization", "Op is using TensorCore",
             [](auto& row) { return row->tensorCoreTime > 0; });
  } else {
    ops.number("flopRate", "Bf16 Normalized Flop Rate(GFLOPs/Sec)",
               [](auto& row) { return row->gigaflopsPerSecond(); });
  }
  ops.event([](auto& row) { return row->event; });
  DataTable table("Top device ops", ops.finish());
  addShares(table, hostSet);
  return table;
}

DataTable runEnvironment(HostSet& hostSet) {
  TableBuilder<HostId> tasks({});
  for (const char* id : {"host_id", "command_line", "start_time", "bns_address"})
    tasks.unknown(id, id, Unit::kText);
  DataTable table("Run environment", tasks.finish());
  const auto hosts = static_cast<double>(hostSet.hosts().size());
  table.property("host_count", hosts, 0)
      .property("task_count", hosts, 0, " (num tasks per host = 1)")
      .property("device_type", hostSet.hardware().deviceType)
      .property("device_core_count", static_cast<double>(hostSet.hardware().deviceCount), 0);
  return table;
}

DataTable recommendations(HostSet& hostSet, const StepSummary& summary) {
  struct Tip {
    std::string_view type;
    std::string_view link;
    std::string_view description;
  };
  TableBuilder<Tip> tips({
      {"faq", "tracelane explain", "What costs the most time, and what to try"},
      {"host", "input_pipeline_analyzer", "Which input ops the steps wait for"},
      {"host", "trace_viewer", "What the host does while the device is idle"},
      {"device", "framework_op_stats", "Which ops take the device's time"},
      {"device", "roofline_model", "Whether arithmetic or memory limits each op"},
  });
  tips.text("tip_type", "tip_type", &Tip::type);
  tips.text("link", "link", &Tip::link);
  tips.text("description", "description", &Tip::description);
  DataTable table("Where to look next", tips.finish());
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

DataTable inferenceLatency() {
  TableBuilder<double> table({});
  table.unknown("percentile", "percentile", Unit::kText);
  table.unknown("hostTimeMs", "Host time (in ms)");
  table.unknown("deviceTimeMs", "Device time (in ms)");
  table.unknown("communicationTimeMs", "Host-device communication time (in ms)");
  table.unknown("totalTimeMs", "Total latency (in ms)");
  return {"Inference latency", table.finish()};
}

Report run(HostSet& hostSet, const ToolOptions&) {
  const StepSummary summary(hostSet);
  return {.tables = {topOps(hostSet),
                     summary.table(hostSet),
                     runEnvironment(hostSet),
                     recommendations(hostSet, summary),
                     inferenceLatency(),
                     {},
                     diagnosticsTable(stepWarnings(hostSet))},
          .mainTable = 1};
}

std::string_view missing(HostSet& hostSet) {
  return missingOps(hostSet).empty() ? std::string_view() : missingSteps(hostSet);
}

}  // namespace

extern const Tool kOverviewPage{"overview_page", "Overview", missing, run};

}  // namespace tracelane
