/** Typed tables for a terminal. */

import type { Table, TableCell, TableColumn, TableInfo, Unit } from "../engine/index.js";
import { formatBytes, formatCount, formatDuration, safeText, textTable } from "./text.js";

const LONGEST_TEXT = 48;

function withPrefix(value: number, unit: string): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(Math.abs(value), 1)) / 3), 5);
  return `${(value / 1000 ** power).toFixed(1)} ${["", "k", "M", "G", "T", "P"][power]}${unit}`;
}

const formats: Partial<Record<Unit, (value: number) => string>> = {
  count: formatCount,
  ms: formatDuration,
  bytes: formatBytes,
  percent: (value) => `${value.toFixed(1)}%`,
  flops: (value) => withPrefix(value, "FLOP"),
  "flops/s": (value) => withPrefix(value, "FLOP/s"),
  "bytes/s": (value) => withPrefix(value, "B/s"),
  "flops/byte": (value) => value.toFixed(1),
  "tokens/s": (value) => formatCount(Math.round(value)),
};

export function formatCell(cell: TableCell | undefined, unit: Unit): string {
  if (cell === null || cell === undefined) return "-";
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return typeof cell === "number" ? (formats[unit] ?? String)(cell) : cell;
}

function shorten(text: string): string {
  const half = LONGEST_TEXT / 2;
  return text.length > LONGEST_TEXT ? `${text.slice(0, half)}…${text.slice(1 - half)}` : text;
}

interface Layout {
  offset?: number;
  sort?: string;
  /** Details and empty columns too, and whole texts. */
  showsAll: boolean;
}

export function tableText(
  { name, columns, rows, totalRows, notes }: Table,
  { offset = 0, sort, showsAll }: Layout,
): string {
  const isEmpty = ({ id }: TableColumn) =>
    rows.length > 0 && rows.every((row) => row[id] === null || row[id] === "");
  const shown = columns.filter(
    (column) => showsAll || column.id === sort || !(column.detail || isEmpty(column)),
  );
  const isTree = name.endsWith("_tree") && sort === undefined && !showsAll;
  const text = textTable(
    shown.map(({ id, unit }, place) => ({
      title: id,
      align: unit === "text" || unit === "flag" ? "left" : "right",
      cell: (row: Table["rows"][number]) =>
        (isTree && place === 0 ? "  ".repeat(Number(row.depth)) : "") +
        (showsAll ? String : shorten)(formatCell(row[id], unit)),
    })),
    rows,
  );
  const rest = totalRows - offset - rows.length;
  const more = rest > 0 ? [`… and ${formatCount(rest)} more rows (see --limit)`] : [];
  return [text, ...more, ...notes.map(safeText)].join("\n");
}

export function describeTables(tables: TableInfo[]): string {
  const describe = ({ name, description, columns, reason }: TableInfo) =>
    `${name}: ${description}\n  ${reason ?? columns.map(({ id }) => id).join(", ")}`;
  return tables.map(describe).join("\n\n");
}
