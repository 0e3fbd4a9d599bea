/** The same questions for Tracelane and Perfetto. Each gives one row, whose first cell is a count. */

import { NEEDLE } from "../generate/job.mjs";
import { median, timed } from "./timing.mjs";

const REPEATS = 3;
const RANGE_MS = 1;

/** @typedef {{table: string, duration: string, start: string, perMs: number, origin: string}} Schema */

/** @type {(schema: Schema, input: import("./inputs.mjs").Input) => Record<string, string>} */
function questions({ table, duration, start, perMs, origin }, { events = 0, needleStartMs = 0 }) {
  const [from, to] = [needleStartMs - RANGE_MS / 2, needleStartMs + RANGE_MS / 2].map(
    (ms) => `${origin} + ${perMs === 1 ? ms : Math.round(ms * perMs)}`,
  );
  const some = `SELECT count(*), sum(${duration}) FROM ${table} WHERE`;
  return {
    id: `${some} id = ${Math.floor(events / 4)}`,
    range: `${some} ${start} BETWEEN ${from} AND ${to}`,
    name: `${some} name = '${NEEDLE}'`,
    group: `SELECT sum(calls), max(total) FROM (
      SELECT name, count(*) AS calls, sum(${duration}) AS total FROM ${table} GROUP BY name)`,
  };
}

/**
 * For each question: `NAMECount`, `NAMEFirstMs` and, as the median of further tries, `NAMEMs`.
 * @param {Schema} schema
 * @param {import("./inputs.mjs").Input} input
 * @param {(query: string) => number | Promise<number>} firstCell
 */
export async function askQuestions(schema, input, firstCell) {
  /** @type {Record<string, number>} */
  const figures = {};
  for (const [name, query] of Object.entries(questions(schema, input))) {
    const first = await timed(() => firstCell(query));
    const later = [];
    for (let i = 0; i < REPEATS; i++) later.push((await timed(() => firstCell(query))).wallMs);
    figures[`${name}Count`] = first.value;
    figures[`${name}FirstMs`] = first.wallMs;
    figures[`${name}Ms`] = median(later);
  }
  return figures;
}
