/** `input_pipeline.pb`, as CPU and GPU runs stored it. TPU runs stored JSON. */

import type { DataTable } from "../../engine/index.js";
import type { Message } from "./message.js";
import { diagnostics, number, table, text, textTable } from "./tables.js";

/** A part of a step: its column, its property, and its fields in a step and in the summary. */
const PARTS = [
  ["deviceComputeTimeMs", "Device compute", "device_compute", [6], 4],
  ["deviceToDeviceTimeMs", "Device to device", "device_to_device", [7], 5],
  ["deviceCollectivesTimeMs", "Device collective communication", "device_collectives", [13], 12],
  ["hostComputeTimeMs", "Host compute", "host_compute", [8], 6],
  ["kernelLaunchTimeMs", "Kernel launch", "kernel_launch", [9], 7],
  ["infeedTimeMs", "Input", "infeed", [11, 12], 11],
  ["outfeedTimeMs", "Output", "outfeed", [5], 3],
  ["compileTimeMs", "Compilation", "compile", [10], 8],
  ["otherTimeMs", "All others", "other", [3], 1],
] as const;

const stepName = (step: Message) => step.text(14) || String(step.number(1));

const STEP_COLUMNS = [
  text("stepnum", "Step number", stepName),
  ...PARTS.map(([id, label, , fields]) =>
    number(id, label, (step) => [...fields].reduce((sum, field) => sum + step.number(field), 0)),
  ),
  text("tooltip", "tooltip", (step) => `Step ${stepName(step)}: ${step.number(2).toFixed(2)} ms`),
  number("stepTimeMs", "Step time", 2),
];

const OP_COLUMNS = [
  text("opName", "Input Op", 1),
  number("count", "Count", 2),
  number("timeInMs", "Total Time (in ms)", 3),
  number(
    "timeInPercent",
    "Total Time (as % of total input-processing time)",
    (op) => op.number(4) / 100,
  ),
  number("selfTimeInMs", "Total Self Time (in ms)", 5),
  number(
    "selfTimeInPercent",
    "Total Self Time (as % of total input-processing time)",
    (op) => op.number(6) / 100,
  ),
  text("category", "Category", 7),
];

function stepProperties(analysis: Message): Record<string, string> {
  const recommendation = analysis.message(7);
  const bottleneck = recommendation.message(2).unpack();
  const p: Record<string, string> = {
    hardware_type: analysis.text(9),
    step_time_graph_column_ids: `stepnum,${PARTS.map(([id]) => id).join()}, tooltip`,
    input_conclusion: bottleneck.text(2),
    summary_nextstep: recommendation.text(3),
  };
  ["average", "standard_deviation", "minimum", "maximum"].forEach((name, index) => {
    p[`steptime_ms_${name}`] = analysis
      .message(2)
      .number(index + 1)
      .toFixed(1);
  });
  const summaries = analysis.message(8).unpack();
  for (const [, , name, , field] of PARTS) {
    p[`${name}_time_ms_avg`] = summaries.message(field).number(1).toFixed(1);
    p[`${name}_time_ms_sdv`] = summaries.message(field).number(2).toFixed(1);
  }
  for (const [name, field] of Object.entries({
    kernel_launch: 4,
    all_other: 6,
    device_collectives: 12,
  })) {
    p[`${name}_bottleneck`] = p[`${name}_statement`] = bottleneck.text(field);
  }
  return p;
}

export function stepTable(analysis: Message): DataTable {
  const steps = analysis.messages(4).map((any) => any.unpack());
  const result = table(STEP_COLUMNS, steps, stepProperties(analysis));
  Object.assign(result.cols.at(-2)!, { p: { role: "tooltip" } });
  return result;
}

export function inputPipeline(analysis: Message): DataTable[] {
  const names = [
    "demanded_file_read",
    "advanced_file_read",
    "preprocessing",
    "enqueue",
    "unclassified_nonequeue",
  ];
  const times = analysis.message(5);
  const p = Object.fromEntries(
    names.map((name, i) => [`${name}_us`, times.number(i + 1).toFixed(3)]),
  );
  const tips = analysis.message(7).texts(1);
  return [
    table([], []),
    stepTable(analysis),
    table(OP_COLUMNS, analysis.messages(6), p),
    textTable(
      { link: "link" },
      tips.map((tip) => [tip]),
    ),
    diagnostics(analysis.message(12)),
  ];
}
