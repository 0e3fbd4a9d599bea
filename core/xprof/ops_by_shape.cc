#include "core/xprof/tool.h"

namespace tracelane {
namespace {

Report run(HostSet& hostSet, const ToolOptions&) {
  checkRowCount(hostSet.shapes().size());
  TableBuilder<ShapeRow> table(hostSet.shapes());
  table.rank("rank", "Rank");
  table.text("operation", "Operation", &ShapeRow::op);
  table.text("input_shapes", "Input shapes", &ShapeRow::shapes);
  table.text("input_types", "Input types", &ShapeRow::types);
  table.number("occurrences", "Occurrences", &ShapeRow::count);
  table.number("device_time_us", "Device time (us)",
               [](auto& row) { return toMicros(row.knownDeviceTime()); });
  table.number("host_time_us", "Host time (us)", [](auto& row) { return toMicros(row.total); });
  table.number("host_self_time_us", "Host self time (us)",
               [](auto& row) { return toMicros(row.self); });
  table.number("flops", "FLOPs per call", [](auto& row) { return row.flops / row.count; });
  table.number("bytes", "Bytes per call", [](auto& row) { return row.bytes / row.count; });
  table.number("flop_rate", "GFLOP/s", [](auto& row) { return row.workFlopsPerSecond() / 1e9; });
  table.event(&ShapeRow::event);
  return singleTable({"Ops by input shape", table.finish()});
}

}  // namespace

extern const Tool kOpsByShape{"ops_by_shape", "Ops by input shape", missingShapes, run};

}  // namespace tracelane
