#include "core/base/text.h"
#include "core/model/ops/instruction_text.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

constexpr std::string_view kColumns =
    "rank|Rank\nprogram_id|Program id|s\ncategory|HLO op category|s\nhlo_op_name|HLO op name|s\n"
    "hlo_op_expression|HLO op text|s\ntf_op_name|Framework op name|s\noccurrences|#Occurrences\n"
    "total_time|Total time (us)\navg_time|Avg. time (us)\ntotal_self_time|Total self time (us)\n"
    "avg_self_time|Avg. self time (us)\ntotal_self_time_percent|Total self time (%)\n"
    "cumulative_total_self_time_percent|Cumulative total self time (%)\n"
    "dma_stall_percent|%time stalled by DMA\nmodel_flop_rate|Model GFLOP/s\n"
    "normalized_flop_rate|Normalized GFLOP/s\nmeasured_memory_bw|Measured memory BW (GiB/s)\n"
    "hbm_bw|HBM BW (GiB/s)\ncmem_read_bw|CMEM Read BW (GiB/s)\ncmem_write_bw|CMEM Write BW "
    "(GiB/s)\n"
    "operational_intensity|Operational intensity (FLOPS/Byte)\nbound_by|Bound by|s\n"
    "hlo_rematerialization|Rematerialization|s\noutside_compilation|Outside Compilation|s\n"
    "autotuned|Autotuned|s\nsource_info|Source Info|s\ncore_type|TPU core type|s\n"
    "parent_op_name|Parent op name|s\nvdd_energy|VDD Energy (J)";

const char* yesOrNo(bool yes) { return yes ? "Yes" : "No"; }

Report run(HostSet& hostSet, const ToolOptions&) {
  const Trace& trace = hostSet.trace();
  const OpTable& ops = hostSet.ops();
  const bool onDevice = hostSet.streamsHave(trait::kHloOp);
  const double allUs = toMicros(ops.selfTime(onDevice) + ops.idleTime(onDevice));
  Table table("XLA ops", kColumns);
  double cumulative = 0;
  for (const OpRow& op : ops.instructions) {
    if (op.origin.hloPath.empty() || op.onDevice != onDevice) continue;
    const double selfUs = toMicros(op.self);
    const double percent = 100 * selfUs / allUs;
    const std::string_view frameworkOp = op.origin.frameworkOp.name;
    table.row(op.event).number(static_cast<double>(table.rowCount())).text(programIdOf(op));
    table.text(op.category).text(op.instruction).text(expressionOf(trace, op)).text(frameworkOp);
    table.numbers({op.count, toMicros(op.total), toMicros(op.total) / op.count, selfUs,
                   selfUs / op.count, percent, cumulative += percent, kUnknown,
                   op.gigaflopsPerSecond(), op.gigaflopsPerSecond(), op.gibibytesPerSecond(),
                   onDevice ? op.gibibytesPerSecond() : kUnknown, kUnknown, kUnknown,
                   op.flops / op.bytes});
    table.text(hostSet.hardware().boundBy(op.flops, op.bytes));
    table.text(yesOrNo(contains(op.instruction, ".remat") || contains(frameworkOp, "rematted")));
    table.text(yesOrNo(endsWithAny(op.type, "XlaSendToHost|XlaRecvFromHost")));
    table.text("").text(sourceOf(trace, op)).text("").text("").number(kUnknown);
  }
  return singleTable(std::move(table));
}

std::string_view missing(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kHloOp) || hostSet.streamsHave(trait::kHloOp)) return {};
  return "The profile has no XLA ops. They come from jax.jit, and from tf.function with "
         "jit_compile=True. For other programs, see framework_op_stats.";
}

}  // namespace

extern const Tool kHloStats{"hlo_stats", "XLA ops", missing, run};

}  // namespace tracelane
