/** Builds the plugin's tables from stored records. */

import type { DataTable } from "../../engine/index.js";
import type { Message } from "./message.js";

type Value = string | number | boolean;

export interface Column {
  id: string;
  label: string;
  type: DataTable["cols"][number]["type"];
  read: (row: Message, index: number) => Value;
}

/** Makes columns of one type, which read a field by its number or compute their value. */
function columnOf(type: Column["type"], readField: (row: Message, field: number) => Value) {
  return (id: string, label: string, source: number | Column["read"]): Column => {
    const read = typeof source === "number" ? (row: Message) => readField(row, source) : source;
    return { id, label, type, read };
  };
}

export const number = columnOf("number", (row, field) => row.number(field));
export const text = columnOf("string", (row, field) => row.text(field));
export const flag = columnOf("boolean", (row, field) => row.number(field) !== 0);

export function table(columns: Column[], rows: Message[], p?: Record<string, string>): DataTable {
  return {
    cols: columns.map(({ id, label, type }) => ({ id, label, type })),
    rows: rows.map((row, index) => ({ c: columns.map(({ read }) => ({ v: read(row, index) })) })),
    p,
  };
}

/** A table of text alone, from labels by id. */
export function textTable(
  labels: Record<string, string>,
  rows: string[][],
  p?: Record<string, string>,
): DataTable {
  return {
    cols: Object.entries(labels).map(([id, label]) => ({ id, label, type: "string" })),
    rows: rows.map((row) => ({ c: row.map((v) => ({ v })) })),
    p,
  };
}

export function diagnostics(message: Message): DataTable {
  const rows = ["INFO", "WARNING", "ERROR"].flatMap((severity, index) =>
    message.texts(index + 1).map((line) => [severity, line]),
  );
  return textTable({ severity: "Severity", message: "Message" }, rows);
}
