/** `trace.sql()` and `trace.sqlCsv()`. */

import type { TableCell, TableColumn } from "./table-types.js";

/** A list for `?` and `?1`, or an object for `:name`, `@name` and `$name`. */
export type SqlParameters = readonly TableCell[] | Readonly<Record<string, TableCell>>;

export interface SqlOptions {
  parameters?: SqlParameters;
  /** The query stops once it has given this many rows. */
  limit?: number;
  /** A step's name or number. The tables that take a step then have that one alone. */
  step?: string | number;
  /** A column of the result, to sort it by as `trace.table()` does. */
  sort?: string;
  descending?: boolean;
  /** The query fails with `out-of-memory` rather than use more. 1 GiB by default, 3 at most. */
  maxMemoryBytes?: number;
}

export interface SqlResult {
  /** An expression's unit comes from its name, as in `total_ms`. */
  columns: TableColumn[];
  /** Keyed by the columns' ids. An integer that a number would round comes as text. */
  rows: Record<string, TableCell>[];
  /** There were more rows than `limit`. */
  truncated: boolean;
  /** About the tables that it read, such as why one is empty. */
  notes: string[];
}
