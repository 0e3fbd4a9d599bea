/** Makes the tools' tables fit to read. Their shape is the profile plugin's, whose units and labels vary. */

import type { DataTable } from "../../../engine/analysis-types.js";
import { formatBytes, formatDuration, formatPercent } from "../../ui/format.js";
import type { Column, TableData } from "../../ui/table.js";

/** The column that names a row, by preference. */
const NAME_COLUMNS = [
  "kernel_name",
  "hlo_op_name",
  "operation",
  "opName",
  "name",
  "stepnum",
  "input_pipeline",
];
const HIDDEN_COLUMNS = ["tooltip", "rank"];
const BAR_COLUMNS = [
  "total_self_time",
  "total_duration_us",
  "selfTimeInMs",
  "selfTimePercent",
  "stepTimeMs",
  "total_us",
  "total_time_us",
  "device_time_us",
];
const LEADING_COLUMNS = [
  "occurrences",
  "avg_duration_us",
  "input_shapes",
  "bound_by",
  "roofline_efficiency",
  "step",
  "host",
  "host_or_device",
];
const SENTENCE_KEY = /statement$|conclusion$|summary_message/;
const UNIT_IN_LABEL = /\s*\((?:in )?(us|μs|ms)\)/;

export interface ToolTable {
  /** Its place in the tool's reply. */
  index: number;
  source: DataTable;
  data: TableData;
  /** Whether its rows stand for something on the timeline. */
  leads: boolean;
}

/** Most columns labelled as percentages hold fractions. */
function holdsFraction(tool: string, id: string): boolean {
  if (tool === "hlo_stats") return id === "dma_stall_percent";
  if (tool === "collectives") return false;
  return /percent|efficiency|utilization/i.test(id) && !id.startsWith("infeedPercent");
}

function columnOf(tool: string, { id, label, type }: DataTable["cols"][number]): Column {
  if (type !== "number") return { label };
  const column = { label, numeric: true, bar: BAR_COLUMNS.includes(id) };
  const unit = UNIT_IN_LABEL.exec(label)?.[1] ?? (id.endsWith("Ms") ? "ms" : undefined);
  if (unit)
    return {
      ...column,
      label: label.replace(UNIT_IN_LABEL, ""),
      format: (value) => formatDuration(unit === "ms" ? value : value / 1000),
    };
  if (/(^|_)bytes$/.test(id))
    return { ...column, label: label.replace(/ \(bytes\)| bytes$/, ""), format: formatBytes };
  if (holdsFraction(tool, id)) return { ...column, format: formatPercent };
  return /percent|_pct/i.test(id)
    ? { ...column, format: (value) => formatPercent(value / 100) }
    : column;
}

/** The row's name comes first, and its cost next, so that both are seen without scrolling. */
function present(tool: string, label: string, { cols, rows }: DataTable): TableData {
  const ids = cols.map(({ id }) => id);
  const name = Math.max(0, ids.indexOf(NAME_COLUMNS.find((id) => ids.includes(id)) ?? ""));
  const rank = (index: number): number =>
    index === name
      ? 0
      : BAR_COLUMNS.includes(ids[index] ?? "")
        ? 1
        : LEADING_COLUMNS.includes(ids[index] ?? "")
          ? 2
          : 3;
  const addsSomething = (index: number): boolean =>
    rows.some(({ c }) => (c[index]?.v ?? "") !== "" && c[index]?.v !== c[name]?.v);
  const shown = [...cols.entries()]
    .filter(([i, { id }]) => i === name || (!HIDDEN_COLUMNS.includes(id) && addsSomething(i)))
    .sort(([a], [b]) => rank(a) - rank(b));
  return {
    label,
    columns: shown.map(([i, column]) => ({ ...columnOf(tool, column), primary: i === name })),
    rows: rows.map(({ c }) => shown.map(([i]) => c[i]?.v ?? null)),
  };
}

/** The tables that hold figures. The others are advice and warnings, which `sentencesOf` gives. */
export function presentTables(tool: string, tables: readonly DataTable[]): ToolTable[] {
  const presented = tables.flatMap((source, index) => {
    if (source.rows.length === 0 || !source.cols.some(({ type }) => type === "number")) return [];
    const data = present(tool, source.p?.title ?? tool, source);
    return { index, source, data, leads: source.rows.some((row) => row.p?.event !== undefined) };
  });
  // This tool's answer is its last table, and the ones before it are the detail.
  return tool === "tf_data_bottleneck_analysis" ? presented.reverse() : presented;
}

/** A tool's verdicts and warnings. */
export function sentencesOf(tables: readonly DataTable[]): string[] {
  const sentences = tables.flatMap(({ cols, rows, p = {} }) => {
    const message = cols.findIndex(({ id }) => id === "message");
    return [
      ...Object.entries(p).flatMap(([key, text]) => (SENTENCE_KEY.test(key) ? text : [])),
      ...(message < 0 ? [] : rows.map(({ c }) => String(c[message]?.v))),
    ];
  });
  return [...new Set(sentences)].filter((text) => text !== "");
}

/** The general advice that a tool gives, as a table of one column. */
export function tipsOf(tables: readonly DataTable[]): string[] {
  return tables.flatMap(({ cols, rows }) =>
    cols.length === 1 ? rows.map(({ c }) => String(c[0]?.v)) : [],
  );
}
