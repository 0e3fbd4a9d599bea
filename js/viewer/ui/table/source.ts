/** What a table on screen reads its rows from. */

import type { TableCell, Unit } from "../../../engine/table-types.js";

export type Row = Readonly<Record<string, TableCell>>;

export interface Column {
  id: string;
  label: string;
  unit: Unit;
  /** Shown only with "All columns". */
  detail?: boolean;
  /** Holds differences, which are written with their sign. */
  signed?: boolean;
  /** Draws each value's share of the largest behind it. */
  bar?: boolean;
}

export interface RowOrder {
  filter: string;
  /** A column's id. Without one, rows come in the source's own order. */
  sort?: string;
  descending: boolean;
}

export interface RowPage {
  rows: readonly Row[];
  /** How many pass the filter. */
  totalRows: number;
}

export interface TableSource {
  label: string;
  /** The first names the row. */
  columns: readonly Column[];
  totalRows: number;
  /** The first rows, in the source's own order. The columns' widths are taken from them. */
  firstRows: readonly Row[];
  page(order: RowOrder, offset: number, limit: number, signal: AbortSignal): Promise<RowPage>;
  /** Saves all rows that pass the filter, in their order. */
  download?: (order: RowOrder, columns: readonly Column[]) => Promise<void>;
}

/** A table fetches this many rows at a time. */
export const PAGE_ROWS = 200;
