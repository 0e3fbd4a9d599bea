/** node bench/viewer/run.mjs [--events N] [--format xspace|json]: frame times of the built site. */

import { join } from "node:path";
import { parseArgs } from "node:util";
import { tempDir } from "../../tests/support/temp.mjs";
import { generateProfile } from "../generate/index.mjs";
import { measureViewer } from "./index.mjs";

const BASELINE_EVENTS = 100_000;
const CANCELLED_FROM_EVENTS = 10_000_000;

const { values } = parseArgs({
  options: {
    events: { type: "string", default: "10000000" },
    format: { type: "string", default: "xspace" },
  },
});

const results = [];
for (const events of [BASELINE_EVENTS, Number(values.events)]) {
  const path = join(tempDir(), `profile.${values.format === "json" ? "json" : "xplane.pb"}`);
  const answers = generateProfile(path, { format: values.format, events });
  results.push(await measureViewer(path, answers, { cancel: events >= CANCELLED_FROM_EVENTS }));
}

const round = (value) => value && Number(value.toFixed(1));
const row = (read) =>
  Object.fromEntries(results.map((result) => [`${result.events} events`, round(read(result))]));
console.table({
  "Load, to the first drawing (ms)": row((result) => result.loadMs),
  "Longest task while loading (ms; target 50)": row((result) => result.longestLoadTaskMs),
  "The same, CPU time (ms)": row((result) => result.longestLoadTaskCpuMs),
  "Moves of the progress bar": row((result) => result.progressMoves),
  "Cancel, until the worker is gone (ms)": row((result) => result.cancelMs),
  Frames: row((result) => result.frames),
  "Own work per frame, median (ms)": row((result) => result.ownWorkMs.p50),
  "Own work per frame, p99 (ms; target 8)": row((result) => result.ownWorkMs.p99),
  "Own work per frame, p99 of CPU time (ms)": row((result) => result.ownWorkCpuMs.p99),
  "All of the main thread per frame, p99 (ms)": row((result) => result.mainThreadMs.p99),
  "Input to frame, median (ms)": row((result) => result.inputToFrameMs.p50),
  "Input to frame, p99 (ms)": row((result) => result.inputToFrameMs.p99),
  "Find and select the 1 ns event (ms)": row((result) => result.needleMs),
});
const [small, large] = results.map(({ ownWorkMs }) => ownWorkMs.p99);
console.log(`Own work at p99, large to small: ${(large / small).toFixed(2)} (target 2)`);
