/** What the tests of the formats ask of a trace. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeTables } from "../../../bench/simulate/nsight-export.mjs";
import { tempDir } from "../../support/temp.mjs";

/** Each row as its cells with a bar between them. */
export async function lines(trace, query) {
  return (await trace.sql(query)).rows.map((row) => Object.values(row).join("|"));
}

/** The file's own events in time order, with microseconds. */
export function timeline(trace, more = "", where = "1") {
  return lines(
    trace,
    `SELECT name, round(start_ms * 1e3, 3) AS at, round(duration_ms * 1e3, 3) AS took ${more} FROM events
     WHERE ${where} ORDER BY start_ms, depth, name`,
  );
}

export const noteCodes = (trace) => trace.info.notes.map(({ code }) => code);

export async function argsOf(trace, name) {
  const { rows } = await trace.sql("SELECT id FROM events WHERE name = ?", [name]);
  return (await trace.event(rows[0].id)).args;
}

export function saved(name, bytes, folder = tempDir()) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

export function exportOf(tables, name = "report.sqlite") {
  const path = join(tempDir(), name);
  writeTables(path, tables);
  return path;
}
