/** `overview_page.pb`. */

import type { DataTable } from "../../engine/index.js";
import { stepTable } from "./input-pipeline.js";
import type { Message } from "./message.js";
import { diagnostics, flag, number, table, text, textTable } from "./tables.js";

const OP_COLUMNS = [
  number("selfTimePercent", "Time (%)", 3),
  number("cumulativeTimePercent", "Cumulative time (%)", 4),
  text("category", "Category", 2),
  text("operation", "Operation", 1),
  number("flopRate", "GFLOPs/Sec", 5),
  flag("tcEligibility", "TensorCore eligibility", 6),
  flag("tcUtilization", "Op is using TensorCore", 7),
];

const PERCENT_FIELDS = {
  mxu_utilization_percent: 1,
  device_idle_time_percent: 2,
  host_idle_time_percent: 3,
  flop_rate_utilization_relative_to_roofline: 7,
  memory_bw_utilization_relative_to_hw_limit: 8,
  device_compute_16bit_percent: 9,
  device_compute_32bit_percent: 10,
  host_tf_op_percent: 11,
  device_tf_op_percent: 12,
  host_op_time_eager_percent: 14,
  device_op_time_eager_percent: 15,
};

const VERDICT_FIELDS = {
  kernel_launch_bottleneck: 1,
  kernel_launch_statement: 2,
  all_other_bottleneck: 3,
  all_other_statement: 4,
  precision_statement: 5,
  device_collectives_bottleneck: 6,
  device_collectives_statement: 7,
};

const TIP_FIELDS = { faq: 7, host: 3, device: 4, doc: 5 };

function readFields(fields: Record<string, number>, read: (field: number) => string) {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, read(field)]));
}

function labelledById(...ids: string[]): Record<string, string> {
  return Object.fromEntries(ids.map((id) => [id, id]));
}

function analysisTable(analysis: Message): DataTable {
  return table(OP_COLUMNS, analysis.messages(4), {
    ...readFields(PERCENT_FIELDS, (field) => `${analysis.number(field).toFixed(1)}%`),
    remark_text: analysis.text(5),
    remark_color: analysis.text(6),
    host_trace_level: String(analysis.number(13)),
  });
}

function environmentTable(environment: Message): DataTable {
  const counts = { host_count: 1, task_count: 2, device_core_count: 5 };
  return textTable(labelledById("host_id", "command_line", "start_time", "bns_address"), [], {
    ...readFields(counts, (field) => String(environment.number(field))),
    device_type: environment.text(4),
  });
}

function recommendationTable(recommendation: Message): DataTable {
  const verdicts = recommendation.message(6).unpack();
  const rows = Object.entries(TIP_FIELDS).flatMap(([type, field]) =>
    recommendation.messages(field).map((tip) => [type, tip.text(1), ""]),
  );
  return textTable(labelledById("tip_type", "link", "description"), rows, {
    ...readFields(VERDICT_FIELDS, (field) => verdicts.text(field)),
    bottleneck: recommendation.text(1),
    statement: recommendation.text(2),
  });
}

export function overview(page: Message): object[] {
  const inferenceLatency = table([], []);
  return [
    analysisTable(page.message(3)),
    stepTable(page.message(2)),
    environmentTable(page.message(6)),
    recommendationTable(page.message(4)),
    inferenceLatency,
    {},
    diagnostics(page.message(8)),
  ];
}
