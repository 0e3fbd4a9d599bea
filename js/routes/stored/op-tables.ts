/** `tensorflow_stats.pb` and `kernel_stats.pb`. */

import type { DataTable } from "../../engine/index.js";
import type { Message } from "./message.js";
import { flag, number, table, text } from "./tables.js";

const OP_COLUMNS = [
  number("rank", "Rank", 1),
  text("host_or_device", "Host/device", 2),
  text("type", "Operation Type", 3),
  text("operation", "Operation Name", 4),
  number("occurrences", "#Occurrences", 5),
  number("total_time", "Total time (us)", 6),
  number("avg_time", "Avg. time (us)", 7),
  number("total_self_time", "Total self-time (us)", 8),
  number("avg_self_time", "Avg. self-time (us)", 9),
  number("device_total_self_time_percent", "Total self-time on Device (%)", 10),
  number(
    "device_cumulative_total_self_time_percent",
    "Cumulative total-self time on Device (%)",
    11,
  ),
  number("host_total_self_time_percent", "Total self-time on Host (%)", 12),
  number("Host_cumulative_total_self_time_percent", "Cumulative total-self time on Host (%)", 13),
  number("measured_flop_rate", "Normalized FLOP Rate (FLOPs/s)", 14),
  // These files have one rate for both.
  number("model_flop_rate", "Model FLOP Rate (GFLOP/s)", 14),
  number("measured_memory_bw", "Measured Memory BW (GBytes/Sec)", 15),
  number("operational_intensity", "Operational Intensity (FLOPs/Byte)", 16),
  number("gpu_tensorcore_utilization", "GPU TensorCore utilization", 19),
  text("bound_by", "Bound by", 17),
  text("eager", "Execution mode", (op) => (op.number(18) ? "Eager" : "Function")),
];

export function opStats(database: Message): DataTable[] {
  const isGpu = database.text(6).includes("GPU");
  const columns = OP_COLUMNS.filter(({ id }) => isGpu || !id.startsWith("gpu_"));
  const [withIdle, withoutIdle] = [database.message(4), database.message(5)];
  return [table(columns, withIdle.messages(1)), table(columns, withoutIdle.messages(1))];
}

const KERNEL_COLUMNS = [
  number("rank", "Rank", (_, index) => index + 1),
  text("kernel_name", "Kernel Name", 1),
  number("registers_per_thread", "Registers per thread", 2),
  number("shmem_bytes", "Shared Mem bytes", (kernel) => kernel.number(3) + kernel.number(4)),
  text("block_dim", "Block dim", (kernel) => kernel.packedNumbers(5).join()),
  text("grid_dim", "Grid dim", (kernel) => kernel.packedNumbers(6).join()),
  number("occupancy_pct", "Theoretical Occupancy %", 14),
  flag("is_op_tensor_core_eligible", "Op is TensorCore eligible", 11),
  flag("is_kernel_using_tensor_core", "Kernel uses TensorCore", 10),
  text("op_name", "Op Name", 12),
  number("occurrences", "Occurrences", 13),
  number("total_duration_us", "Total Duration (μs)", (kernel) => kernel.number(7) / 1000),
  number(
    "avg_duration_us",
    "Avg Duration (μs)",
    (kernel) => kernel.number(7) / Math.max(kernel.number(13), 1) / 1000,
  ),
  number("min_duration_us", "Min Duration (μs)", (kernel) => kernel.number(8) / 1000),
  number("max_duration_us", "Max Duration (μs)", (kernel) => kernel.number(9) / 1000),
];

export function kernelStats(database: Message): DataTable {
  return table(KERNEL_COLUMNS, database.messages(1));
}
