#include "core/analysis/summaries/kernel_totals.h"
#include "core/analysis/tables/catalog.h"

namespace tracelane {

Table kernelTotalsTable(const TableRequest& request) {
  TableBuilder<KernelTotal> table(request.rows(findKernelTotals));
  table.text("name", "Kernel", &KernelTotal::name);
  table.text("op", "Op", &KernelTotal::opText);
  table.count("calls", "Calls", &KernelTotal::count);
  table.time("total_ms", "Total time", &KernelTotal::total);
  table.time("mean_ms", "Mean", &KernelTotal::mean);
  table.time("min_ms", "Shortest", &KernelTotal::shortest).detail();
  table.time("max_ms", "Longest", &KernelTotal::longest).detail();
  table.text("grid", "Grid", [](auto& row) { return row.launch.grid; });
  table.text("block", "Block", [](auto& row) { return row.launch.block; });
  table.count("registers", "Registers per thread", [](auto& row) { return row.launch.registers; })
      .detail();
  table.bytes("shared_bytes", "Shared memory", [](auto& row) { return row.launch.sharedBytes; })
      .detail();
  table.percent("occupancy_percent", "Theoretical occupancy",
                [](auto& row) { return row.launch.occupancyPercent; });
  table.flag("tensor_cores", "Uses tensor cores", &KernelTotal::usesTensorCores);
  table.flag("tensor_core_eligible", "Could use tensor cores", &KernelTotal::mayUseTensorCores)
      .detail();
  table.event(&KernelTotal::event);
  return table.finish();
}

Table hardwareTable(const TableRequest& request) {
  TableBuilder<Hardware> table(
      request.rows([](HostSet& hostSet) { return std::vector{hostSet.hardware()}; }));
  table.text("name", "Device", &Hardware::deviceType);
  table.count("devices", "Devices", &Hardware::deviceCount);
  table.add("peak_flops_per_s", "Peak FLOP rate", Unit::kFlopsPerSecond,
            &Hardware::peakFlopsPerSecond);
  table.count("peak_bits", "Bits of that rate", [](auto& row) { return bitsOf(row.precision); });
  table.add("peak_bytes_per_s", "Peak memory rate", Unit::kBytesPerSecond,
            &Hardware::peakBytesPerSecond);
  return table.finish();
}

}  // namespace tracelane
