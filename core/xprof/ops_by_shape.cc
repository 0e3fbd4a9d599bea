#include "core/xprof/tool.h"

namespace tracelane {
namespace {

Report run(HostSet& hostSet, const ToolOptions&) {
  Table table("Ops by input shape",
              "rank|Rank\noperation|Operation|s\ninput_shapes|Input shapes|s\n"
              "input_types|Input types|s\noccurrences|Occurrences\n"
              "device_time_us|Device time (us)\nhost_time_us|Host time (us)\n"
              "host_self_time_us|Host self time (us)\nflops|FLOPs per call\nbytes|Bytes per call\n"
              "flop_rate|GFLOP/s");
  const bool hasDevice = hostSet.hasStreams();
  for (const ShapeRow& row : hostSet.shapes()) {
    table.row(row.event).number(static_cast<double>(table.rowCount()));
    table.text(row.op).text(row.shapes).text(row.types);
    table.numbers({row.count, hasDevice ? toMicros(row.deviceTime) : kUnknown, toMicros(row.total),
                   toMicros(row.self), row.flops / row.count, row.bytes / row.count,
                   hasDevice && row.deviceTime == 0 ? kUnknown : row.work().gigaflopsPerSecond()});
  }
  return singleTable(std::move(table));
}

std::string_view missing(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kShapes) &&
      hostSet.threadsHave(trait::kTorchOp | trait::kTensorFlowOp)) {
    return {};
  }
  return "The profile has no input shapes. Record with record_shapes=True in PyTorch, or with "
         "host_tracer_level 3 in TensorFlow. For XLA, hlo_stats shows each op's shape.";
}

}  // namespace

extern const Tool kOpsByShape{"ops_by_shape", "Ops by input shape", missing, run};

}  // namespace tracelane
