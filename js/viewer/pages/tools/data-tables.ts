/** Makes the tools' tables fit to read. Their shape is the profile plugin's, whose units and labels vary. */

import type { DataTable } from "../../../engine/analysis-types.js";
import { formatDuration, formatPercent } from "../../ui/format.js";
import type { Column, TableData } from "../../ui/table.js";

/** What each table of a reply is called. One with no title here is not shown. */
const TITLES: Record<string, readonly (string | null)[]> = {
  overview_page: [
    "Top ops",
    "Steps",
    "Environment",
    "Advice",
    "Inference latency",
    null,
    "Diagnostics",
  ],
  input_pipeline_analyzer: ["Infeed by core", "Steps", "Input ops", "Advice", "Diagnostics"],
  framework_op_stats: ["With idle time", "Without idle time"],
  roofline_model: ["Ops", "Diagnostics"],
  tf_data_bottleneck_analysis: ["Iterators", "Pipelines", "Bottlenecks"],
};

/** The column that names a row, by preference. */
const NAME_COLUMNS = [
  "kernel_name",
  "hlo_op_name",
  "operation",
  "opName",
  "name",
  "stepnum",
  "input_pipeline",
  "message",
  "link",
];
const HIDDEN_COLUMNS = ["tooltip", "rank"];
const BAR_COLUMNS = [
  "total_self_time",
  "total_duration_us",
  "selfTimeInMs",
  "selfTimePercent",
  "stepTimeMs",
];
const UNIT_IN_LABEL = /\s*\((?:in )?(us|μs|ms)\)/;

export interface ToolTable {
  title: string;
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
  if (holdsFraction(tool, id)) return { ...column, format: formatPercent };
  return /percent|_pct/i.test(id)
    ? { ...column, format: (value) => formatPercent(value / 100) }
    : column;
}

/** The row's name comes first, and its cost next, so that both are seen without scrolling. */
function present(tool: string, title: string, { cols, rows }: DataTable): TableData {
  const nameId = NAME_COLUMNS.find((id) => cols.some((column) => column.id === id)) ?? cols[0]?.id;
  const rank = (id: string): number => (id === nameId ? 0 : BAR_COLUMNS.includes(id) ? 1 : 2);
  const shown = cols
    .map((column, index) => ({ column, index }))
    .filter(
      ({ column, index }) =>
        !HIDDEN_COLUMNS.includes(column.id) && rows.some(({ c }) => (c[index]?.v ?? "") !== ""),
    )
    .sort((a, b) => rank(a.column.id) - rank(b.column.id));
  return {
    label: title,
    columns: shown.map(({ column }, i) => ({ ...columnOf(tool, column), primary: i === 0 })),
    rows: rows.map(({ c }) => shown.map(({ index }) => c[index]?.v ?? null)),
  };
}

export function tablesOf(reply: unknown): DataTable[] {
  return [reply].flat().map((table) => ({ cols: [], rows: [], ...(table as Partial<DataTable>) }));
}

/** The tables of a reply that have rows. */
export function presentTables(tool: string, toolTitle: string, reply: unknown): ToolTable[] {
  return tablesOf(reply).flatMap((source, index) => {
    const title = TITLES[tool] ? TITLES[tool][index] : toolTitle;
    if (!title || source.rows.length === 0) return [];
    return [
      {
        title,
        index,
        source,
        data: present(tool, title, source),
        leads: source.rows.some((row) => row.p?.event !== undefined),
      },
    ];
  });
}
