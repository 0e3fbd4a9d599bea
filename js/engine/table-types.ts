/** Typed tables: `trace.tables()`, `trace.table()` and `trace.tableCsv()`. */

import type { MomentChoice } from "./memory-types.js";

/** What a column's values are. The list is open: show a unit that you do not know as it comes. */
export type Unit =
  | "text"
  | "flag"
  /** A number that names something, such as a step's. */
  | "id"
  /** An event's id, for `trace.event()`. */
  | "event"
  | "count"
  | "ms"
  | "bytes"
  /** From 0 to 100. */
  | "percent"
  | "flops"
  | "flops/s"
  | "bytes/s"
  | "flops/byte"
  | "tokens/s"
  /** Its unit is not known, as for a counter or an expression in SQL. */
  | "number";

export interface TableColumn {
  id: string;
  label: string;
  unit: Unit;
  /** Left out of a first look at the table: the text form, and the viewer's default columns. */
  detail: boolean;
}

export interface TableInfo {
  name: string;
  title: string;
  /** What a row is. */
  description: string;
  columns: TableColumn[];
  /** Whether it takes the option `kind`. */
  takesKind: boolean;
  available: boolean;
  /** What is missing and how to record it. */
  reason: string | null;
}

/** With a moment, `allocations` and `memory_owners` give what is alive then. Other tables refuse one. */
export interface TableOptions extends MomentChoice {
  /** All hosts by default. */
  host?: number;
  /** Only what belongs to the step with this name or number. The tables of memory and tf.data refuse it. */
  step?: string | number;
  /** The mean of one step of this kind, and not sums. For the tables of modules, lines and families. */
  kind?: string;
  /** Only rows whose columns have exactly these values. */
  where?: Record<string, TableCell>;
  /** Only rows with each of these words in some column. Case does not matter. */
  filter?: string;
  /** A column's id. Unknown values come last, and text is in natural order. */
  sort?: string;
  descending?: boolean;
  /** The ids of the columns to give, in order. All by default. */
  columns?: readonly string[];
  offset?: number;
  /** All rows by default. */
  limit?: number;
  /** For `op_tree`. */
  groupBy?: "program" | "category" | "provenance";
}

/** `null` is unknown. */
export type TableCell = string | number | boolean | null;

export interface Table {
  name: string;
  title: string;
  columns: TableColumn[];
  /** Keyed by the columns' ids. */
  rows: Record<string, TableCell>[];
  /** The rows that pass `step` and `filter`, before `offset` and `limit`. */
  totalRows: number;
  /** Sentences that a reader of the table should see. */
  notes: string[];
}
