#include "core/analysis/summaries/kernel_totals.h"
#include "core/analysis/tables/catalog.h"
#include "core/model/device_models.h"

namespace tracelane {
namespace {

// `peakAt(row, precision)` is 0 or unknown where there is none.
template <class Row>
void addPeaks(TableBuilder<Row>& table, double (*peakAt)(const Row&, size_t)) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, kPrecisionCount> kColumns = {{
      {"fp4_flops_per_s", "FP4"},
      {"fp8_flops_per_s", "FP8 and INT8"},
      {"fp16_flops_per_s", "FP16 and BF16"},
      {"tf32_flops_per_s", "TF32"},
      {"fp32_flops_per_s", "FP32"},
      {"fp64_flops_per_s", "FP64"},
  }};
  for (size_t i = 0; i < kPrecisionCount; ++i) {
    table.add(kColumns[i].first, kColumns[i].second, Unit::kFlopsPerSecond,
              [=](const Row& row) { return peakAt(row, i) > 0 ? peakAt(row, i) : kUnknown; });
  }
}

}  // namespace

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
  addPeaks<Hardware>(table, [](const Hardware& row, size_t i) { return row.peaks[i]; });
  table.count("multiprocessors", "Multiprocessors", &Hardware::multiprocessors).detail();
  table.text("source", "Source of the peaks", &Hardware::source);
  return table.finish();
}

Table knownDevicesTable(const TableRequest&) {
  TableBuilder<DeviceModel> table({deviceModels().begin(), deviceModels().end()});
  table.text("name", "Device", &DeviceModel::name);
  addPeaks<DeviceModel>(table,
                        [](const DeviceModel& row, size_t i) { return row.teraflops[i] * 1e12; });
  table.add("peak_bytes_per_s", "Peak memory rate", Unit::kBytesPerSecond,
            [](auto& row) { return row.gigabytesPerSecond * 1e9; });
  table.count("multiprocessors", "Multiprocessors", &DeviceModel::multiprocessors).detail();
  table.text("source", "Source", &DeviceModel::source);
  return table.finish();
}

}  // namespace tracelane
