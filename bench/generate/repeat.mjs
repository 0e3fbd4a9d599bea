import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { writeChunks } from "./index.mjs";

const SHIFT_MICROS = 10_000_000;
const SHIFT_ADDRESS = 2 ** 28;
/** What a profiler counts up. Those of one kind link events, so all move by the same amount. */
const RUNNING_ID =
  /(?<="(?:id|correlation|[Ee]xternal id|Ev Idx|Sequence number|Record function id|Python id|Python parent id|wait_on_cuda_event_record_corr_id)": ?)\d+/g;
const STEP_NUMBER = /(?<=ProfilerStep#)\d+/g;

/** @type {(text: string, pattern: RegExp) => number} */
const highest = (text, pattern) =>
  (text.match(pattern) ?? []).reduce((most, number) => Math.max(most, Number(number)), 0);

/** @type {(text: string, pattern: RegExp, by: number) => string} */
const shifted = (text, pattern, by) =>
  text.replace(pattern, (number) => String(Number(number) + by));

/**
 * Writes a gzipped JSON trace's events several times over, each copy later than the last, and with
 * fresh ids and addresses, as a longer run has. It edits the text, so that the profiler's own spacing and digits stay.
 * @type {(source: string, copies: number, path: string) => {events: number}}
 */
export function repeatJsonTrace(source, copies, path) {
  const text = gunzipSync(readFileSync(source)).toString();
  const from = text.indexOf("[", text.indexOf('"traceEvents"')) + 1;
  const to = text.indexOf("]", text.lastIndexOf('"ph"'));
  const body = text.slice(from, to);
  const [idCount, stepCount] = [highest(body, RUNNING_ID) + 1, highest(body, STEP_NUMBER) + 1];
  function* chunks() {
    for (let copy = 0; copy < copies; copy++) {
      yield copy === 0 ? text.slice(0, from) : ",";
      let events = shifted(body, /(?<="ts": ?)\d+/g, copy * SHIFT_MICROS);
      events = shifted(shifted(events, RUNNING_ID, copy * idCount), STEP_NUMBER, copy * stepCount);
      yield shifted(events, /(?<="Addr": ?)\d+/g, copy * SHIFT_ADDRESS).replace(
        /(?<= at 0x)[\da-f]+/g,
        (hex) => (parseInt(hex, 16) + copy * SHIFT_ADDRESS).toString(16),
      );
    }
    yield text.slice(to);
  }
  writeChunks(path, chunks());
  /** @type {{ph?: string}[]} */
  const entries = JSON.parse(`[${body}]`);
  return { events: copies * entries.filter(({ ph }) => ph && ph !== "M").length };
}
