/** Opening profiles, and reading the tools' tables. */

import assert from "node:assert/strict";
import { open } from "tracelane";

/** Opens the source, and closes it after `use`. */
export async function using(source, use, options = {}) {
  const trace = await open(source, options);
  try {
    return await use(trace);
  } finally {
    await trace.close();
  }
}

/** A DataTable's rows as objects by column id, with `event` where a row has one. */
export function rowsOf({ cols, rows }) {
  return rows.map(({ c, p }) => {
    assert.equal(c.length, cols.length);
    const row = Object.fromEntries(cols.map(({ id }, i) => [id, c[i].v]));
    return p?.event ? { ...row, event: Number(p.event) } : row;
  });
}

/** The rows of one of a tool's tables. */
export async function toolRows(trace, name, { table = 0, ...options } = {}) {
  return rowsOf((await trace.toolTables(name, options))[table]);
}

export function sum(items, read = (item) => item) {
  return items.reduce((total, item) => total + read(item), 0);
}

export function isNear(actual, expected, { share = 0.001, slack = 0 } = {}) {
  return actual !== null && Math.abs(actual - expected) <= share * Math.abs(expected) + slack;
}

export function assertNear(actual, expected, what = "", tolerance = undefined) {
  assert.ok(isNear(actual, expected, tolerance), `${what}: ${actual}, not ${expected}`);
}
