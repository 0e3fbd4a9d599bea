#include "core/analysis/summaries/op_shares.h"
#include "core/model/ops/instruction_text.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

const char* yesOrNo(bool yes) { return yes ? "Yes" : "No"; }

bool isRematerialized(const OpRow& op) {
  return means(op.instruction, Meaning::kRematerialized) ||
         means(op.origin.frameworkOp.name, Meaning::kRematerialized);
}

Report run(HostSet& hostSet, const ToolOptions&) {
  checkRowCount(hostSet.ops().instructions.size());
  const Trace* trace = &hostSet.trace();
  const Hardware* hardware = &hostSet.hardware();
  TableBuilder<OpShare> table(instructionShares(hostSet, true));
  table.rank("rank", "Rank");
  table.text("program_id", "Program id", [](auto& row) { return programIdOf(*row.op); });
  table.text("category", "HLO op category", [](auto& row) { return row->category; });
  table.text("hlo_op_name", "HLO op name", [](auto& row) { return row->instruction; });
  table.text("hlo_op_expression", "HLO op text",
             [trace](auto& row) { return expressionOf(*trace, *row.op); });
  table.text("tf_op_name", "Framework op name",
             [](auto& row) { return row->origin.frameworkOp.name; });
  table.number("occurrences", "#Occurrences", [](auto& row) { return row->count; });
  table.number("total_time", "Total time (us)", [](auto& row) { return toMicros(row->total); });
  table.number("avg_time", "Avg. time (us)",
               [](auto& row) { return toMicros(row->total) / row->count; });
  table.number("total_self_time", "Total self time (us)",
               [](auto& row) { return toMicros(row->self); });
  table.number("avg_self_time", "Avg. self time (us)",
               [](auto& row) { return toMicros(row->self) / row->count; });
  table.number("total_self_time_percent", "Total self time (%)",
               [](auto& row) { return 100 * row.share; });
  table.number("cumulative_total_self_time_percent", "Cumulative total self time (%)",
               [](auto& row) { return 100 * row.cumulative; });
  table.unknown("dma_stall_percent", "%time stalled by DMA");
  table.number("model_flop_rate", "Model GFLOP/s",
               [](auto& row) { return row->gigaflopsPerSecond(); });
  table.number("normalized_flop_rate", "Normalized GFLOP/s",
               [](auto& row) { return row->gigaflopsPerSecond(); });
  table.number("measured_memory_bw", "Measured memory BW (GiB/s)",
               [](auto& row) { return row->gibibytesPerSecond(); });
  table.number("hbm_bw", "HBM BW (GiB/s)",
               [](auto& row) { return row->onDevice ? row->gibibytesPerSecond() : kUnknown; });
  table.unknown("cmem_read_bw", "CMEM Read BW (GiB/s)");
  table.unknown("cmem_write_bw", "CMEM Write BW (GiB/s)");
  table.number("operational_intensity", "Operational intensity (FLOPS/Byte)",
               [](auto& row) { return row->flopsPerByte(); });
  table.text("bound_by", "Bound by",
             [hardware](auto& row) { return hardware->boundBy(row->flops, row->bytes); });
  table.text("hlo_rematerialization", "Rematerialization",
             [](auto& row) { return yesOrNo(isRematerialized(*row.op)); });
  table.text("outside_compilation", "Outside Compilation",
             [](auto& row) { return yesOrNo(means(row->type, Meaning::kHostTransferOp)); });
  table.unknown("autotuned", "Autotuned", Unit::kText);
  table.text("source_info", "Source Info",
             [trace](auto& row) { return sourceOf(*trace, *row.op); });
  table.unknown("core_type", "TPU core type", Unit::kText);
  table.unknown("parent_op_name", "Parent op name", Unit::kText);
  table.unknown("vdd_energy", "VDD Energy (J)");
  table.event([](auto& row) { return row->event; });
  return singleTable({"XLA ops", table.finish()});
}

}  // namespace

extern const Tool kHloStats{"hlo_stats", "XLA ops", missingXlaOps, run};

}  // namespace tracelane
