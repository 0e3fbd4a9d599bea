/** A table of rows that the page holds already, such as a range's statistics. It orders them as the engine does. */

import type { TableCell } from "../../../engine/table-types.js";
import { cellText } from "./cells.js";
import { type Column, PAGE_ROWS, type Row, type RowOrder, type TableSource } from "./source.js";

let collator: Intl.Collator | undefined;

function compareKnown(a: NonNullable<TableCell>, b: NonNullable<TableCell>): number {
  if (typeof a !== "string" || typeof b !== "string") return Number(a) - Number(b);
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}

function sorted(rows: readonly Row[], { sort, descending }: RowOrder): readonly Row[] {
  if (sort === undefined) return rows;
  return rows.toSorted((first, second) => {
    const [a = null, b = null] = [first[sort], second[sort]];
    // What is unknown goes last, whichever way the rest runs.
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return descending ? compareKnown(b, a) : compareKnown(a, b);
  });
}

export function listSource(
  label: string,
  columns: readonly Column[],
  rows: readonly Row[],
): TableSource {
  /** A number is found both as it is shown and as it is. */
  const textOf = (row: Row): string =>
    columns
      .map((column) => `${cellText(row[column.id], column)} ${row[column.id] ?? ""}`)
      .join(" ")
      .toLowerCase();
  let texts: string[] | undefined;
  let last: { order: RowOrder; rows: readonly Row[] } | undefined;

  const filtered = (filter: string): readonly Row[] => {
    const words = filter.toLowerCase().match(/\S+/g);
    if (!words) return rows;
    texts ??= rows.map(textOf);
    return rows.filter((_, i) => words.every((word) => texts?.[i]?.includes(word)));
  };
  return {
    label,
    columns,
    totalRows: rows.length,
    firstRows: rows.slice(0, PAGE_ROWS),
    page(order, offset, limit) {
      if (last?.order !== order) last = { order, rows: sorted(filtered(order.filter), order) };
      return Promise.resolve({
        rows: last.rows.slice(offset, offset + limit),
        totalRows: last.rows.length,
      });
    },
  };
}
