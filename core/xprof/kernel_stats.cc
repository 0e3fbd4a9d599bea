#include "core/analysis/summaries/kernel_totals.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

Report run(HostSet& hostSet, const ToolOptions&) {
  TableBuilder<KernelTotal> table(findKernelTotals(hostSet));
  checkRowCount(table.rowCount());
  table.rank("rank", "Rank");
  table.text("kernel_name", "Kernel Name", &KernelTotal::name);
  table.number("registers_per_thread", "Registers per thread",
               [](auto& row) { return row.launch.registers; });
  table.number("shmem_bytes", "Shared Mem bytes", [](auto& row) { return row.launch.sharedBytes; });
  table.text("block_dim", "Block dim", [](auto& row) { return row.launch.block; });
  table.text("grid_dim", "Grid dim", [](auto& row) { return row.launch.grid; });
  table.number("occupancy_pct", "Theoretical Occupancy %",
               [](auto& row) { return row.launch.occupancyPercent; });
  table.flag("is_op_tensor_core_eligible", "Op is TensorCore eligible",
             &KernelTotal::mayUseTensorCores);
  table.flag("is_kernel_using_tensor_core", "Kernel uses TensorCore",
             &KernelTotal::usesTensorCores);
  table.text("op_name", "Op Name", &KernelTotal::opText);
  table.number("occurrences", "Occurrences", &KernelTotal::count);
  table.number("total_duration_us", "Total Duration (μs)",
               [](auto& row) { return toMicros(row.total); });
  table.number("avg_duration_us", "Avg Duration (μs)",
               [](auto& row) { return toMicros(row.total) / row.count; });
  table.number("min_duration_us", "Min Duration (μs)",
               [](auto& row) { return toMicros(row.shortest); });
  table.number("max_duration_us", "Max Duration (μs)",
               [](auto& row) { return toMicros(row.longest); });
  table.event(&KernelTotal::event);
  return singleTable({"Kernels", table.finish()});
}

}  // namespace

extern const Tool kKernelStats{"kernel_stats", "GPU kernels", missingKernels, run};

}  // namespace tracelane
