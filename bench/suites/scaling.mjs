/** Shapes of trace that make a careless reader quadratic, each at two sizes. */

import { writeChunks } from "../generate/index.mjs";
import { cachedInput } from "../harness/inputs.mjs";
import { race, tracelane } from "../harness/race.mjs";
import { heading, targetLine } from "../harness/report.mjs";

const SMALL_COUNT = 100_000;
const NESTING = 0.05;

/** @type {(ts: number, dur: number, name?: string, tid?: number) => string} */
const slice = (ts, dur, name = "op", tid = 1) =>
  `{"ph":"X","name":"${name}","pid":1,"tid":${tid},"ts":${ts},"dur":${dur}}`;

/** @type {Record<string, (i: number, count: number) => string>} */
const SHAPES = {
  "all at one instant": () => slice(5, 0),
  "all of one span": () => slice(5, 3),
  "nested 5,000 and 50,000 deep": (i, count) => {
    const depth = i % (count * NESTING);
    return slice(2 * i - depth, 2 * (count * NESTING - depth));
  },
  "each overlapping the last": (i) => slice(2 * i, 3),
  "each overlapping all before": (i, count) => slice(i, count),
  "a new name each": (i) => slice(2 * i, 1, `op ${i}`),
  "a new thread each": (i) => slice(2 * i, 1, "op", i),
  "in reverse": (i, count) => slice(2 * (count - i), 1),
  "a fault in each": (i) => slice(2 * i, 1, 'load("a.yaml")'),
};

export async function run() {
  for (const [index, [title, eventAt]] of Object.entries(SHAPES).entries()) {
    const input = (/** @type {number} */ events) =>
      cachedInput(`shape-${index}-${events}.json`, (path) => {
        const entries = Array.from({ length: events }, (_, i) => eventAt(i, events));
        writeChunks(path, [`[${entries.join(",\n")}]`]);
        return { events };
      });
    heading(`Events ${title}`);
    const { small, large } = race({
      small: tracelane(await input(SMALL_COUNT), "100,000"),
      large: tracelane(await input(10 * SMALL_COUNT), "1,000,000"),
    });
    targetLine("Times the cost", large.wallMs / small.wallMs, { atMost: 13 });
  }
}
