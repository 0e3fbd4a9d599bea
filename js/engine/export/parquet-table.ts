/** Any typed table as Parquet, with the columns that it has in SQL. It loads on first use. */

import type { Cancellable } from "../api.js";
import type { Connection } from "../connection.js";
import { TracelaneError } from "../errors.js";
import type { Table, TableColumn } from "../table-types.js";
import type { ExportOptions } from "../types.js";
import type { Cell } from "./parquet-chunks.js";
import { type ColumnType, int64, optional, ParquetFile, text } from "./parquet-file.js";

const PAGE_ROWS = 4096;
/** A row group is whole in memory while it is encoded, so it ends at either limit. */
const MOST_GROUP_ROWS = 65_536;
const MOST_GROUP_BYTES = 16 << 20;
/** As in SQL, a row outside all steps has null there. */
const NULL_WHEN_EMPTY = ["step", "step_kind"];

type Row = Table["rows"][number];

interface Column extends ColumnType {
  cell: (row: Row) => Cell;
}

const bigOrNull = (value: number | null) => (value === null ? null : BigInt(value));

/** A type follows from the unit alone, so that the files of all runs have one schema. */
function columnOf({ id, unit }: TableColumn): Column {
  const cell = (row: Row) => row[id] ?? null;
  if (unit === "text" && NULL_WHEN_EMPTY.includes(id))
    return { ...text, ...optional, cell: (row) => row[id] || null };
  if (unit === "text") return { ...text, cell };
  if (unit === "flag") return { type: "BOOLEAN", ...optional, cell };
  if (unit === "id" || unit === "event")
    return { ...int64, ...optional, cell: (row) => bigOrNull(row[id] as number | null) };
  return { type: "DOUBLE", ...optional, cell };
}

function sizeOf(rows: readonly Row[]): number {
  let sizeBytes = 0;
  for (const row of rows) {
    for (const cell of Object.values(row)) sizeBytes += typeof cell === "string" ? cell.length : 8;
  }
  return sizeBytes;
}

function refuseNarrowing(options: ExportOptions): void {
  const { format = "parquet", startMs, endMs, tracks, hosts, resolution, derived } = options;
  if (
    format === "parquet" &&
    (startMs ?? endMs ?? tracks ?? hosts ?? resolution) === undefined &&
    !derived
  )
    return;
  const message =
    "A table is exported whole and as Parquet: it takes no range, track or resolution.";
  throw new TracelaneError("invalid-argument", message);
}

export async function* typedTablePieces(
  connection: Connection,
  name: string,
  run: string,
  { signal, ...options }: ExportOptions & Cancellable,
): AsyncGenerator<Uint8Array, void> {
  refuseNarrowing(options);
  const { columns, totalRows } = await connection.call("table", { name, limit: 0, signal });
  const fields: Record<string, Column> = {
    run: { ...text, cell: () => run },
    ...Object.fromEntries(columns.map((column) => [column.id, columnOf(column)])),
  };
  const file = new ParquetFile(name, fields);
  for (let offset = 0; offset < totalRows;) {
    const group: Row[] = [];
    let groupBytes = 0;
    while (offset < totalRows && group.length < MOST_GROUP_ROWS && groupBytes < MOST_GROUP_BYTES) {
      const { rows } = await connection.call("table", { name, offset, limit: PAGE_ROWS, signal });
      group.push(...rows);
      groupBytes += sizeOf(rows);
      offset += PAGE_ROWS;
    }
    yield await file.addCells(Object.values(fields).map(({ cell }) => group.map(cell)));
  }
  yield await file.finish();
}
