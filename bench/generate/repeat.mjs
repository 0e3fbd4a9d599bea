import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { writeChunks } from "./index.mjs";

const SHIFT_MICROS = 10_000_000;

/**
 * Writes a gzipped JSON trace's events several times over, each copy later than the last. It edits
 * the text, so that the profiler's own spacing and digits stay.
 * @type {(source: string, copies: number, path: string) => {events: number}}
 */
export function repeatJsonTrace(source, copies, path) {
  const text = gunzipSync(readFileSync(source)).toString();
  const from = text.indexOf("[", text.indexOf('"traceEvents"')) + 1;
  const to = text.indexOf("]", text.lastIndexOf('"ph"'));
  const body = text.slice(from, to);
  function* chunks() {
    for (let copy = 0; copy < copies; copy++) {
      yield copy === 0 ? text.slice(0, from) : ",";
      yield body.replace(/(?<="ts": ?)\d+/g, (ts) => String(Number(ts) + copy * SHIFT_MICROS));
    }
    yield text.slice(to);
  }
  writeChunks(path, chunks());
  /** @type {{ph?: string}[]} */
  const entries = JSON.parse(`[${body}]`);
  return { events: copies * entries.filter(({ ph }) => ph && ph !== "M").length };
}
