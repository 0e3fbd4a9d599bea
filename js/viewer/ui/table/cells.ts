/** The text of a table's cells, and how wide that makes its columns. */

import type { TableCell } from "../../../engine/table-types.js";
import { clamp } from "../../state/viewport.js";
import { abbreviate } from "../format.js";
import { formatChange, formatValue } from "../units.js";
import type { Column, Row, TableSource } from "./source.js";

const MAX_CELL_LENGTH = 1000;
const CHARACTER_WIDTH = 7.2;
const CELL_PADDING = 26;
const ROWS_MEASURED = 60;
const LEAST_WIDTH = 60;
/** The rows that are not measured may hold longer texts. */
const LEAST_UNMEASURED_TEXT_WIDTH = 110;
const MOST_WIDTH = 260;
const MOST_NAME_WIDTH = 340;

export function cellText(cell: TableCell | undefined, { unit, signed }: Column): string {
  if (signed && typeof cell === "number") return formatChange(cell, unit);
  return abbreviate(formatValue(cell, unit), MAX_CELL_LENGTH).replace(/\s+/g, " ");
}

function neededWidth(column: Column, rows: readonly Row[]): number {
  const longestWord = Math.max(...column.label.split(" ").map((word) => word.length));
  const lengths = rows
    .slice(0, ROWS_MEASURED)
    .map((row) => cellText(row[column.id], column).length);
  const characters = Math.max(
    longestWord + 2,
    column.label.length / 2 + 4,
    column.bar ? 12 : 0,
    ...lengths,
  );
  return characters * CHARACTER_WIDTH + CELL_PADDING;
}

export interface ColumnWidths {
  pixels: number[];
  /** The column that takes any spare width: the one that is cut most. */
  stretched: number;
}

export function measureColumns(
  columns: readonly Column[],
  { firstRows, totalRows }: TableSource,
): ColumnWidths {
  const leastTextWidth = totalRows > ROWS_MEASURED ? LEAST_UNMEASURED_TEXT_WIDTH : 0;
  const needed = columns.map((column) =>
    Math.max(neededWidth(column, firstRows), column.unit === "text" ? leastTextWidth : 0),
  );
  const pixels = needed.map((width, i) =>
    clamp(width, LEAST_WIDTH, i === 0 ? MOST_NAME_WIDTH : MOST_WIDTH),
  );
  const shortfalls = needed.map((width, i) => Math.max(0, width - (pixels[i] ?? 0)));
  return { pixels, stretched: shortfalls.indexOf(Math.max(...shortfalls)) };
}
