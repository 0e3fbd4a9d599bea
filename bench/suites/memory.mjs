/** A large memory snapshot beside Python's `pickle.load`, and its chart and peak. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { open } from "tracelane";
import { ensurePython } from "../../scripts/setup/conda.mjs";
import { outputOf } from "../../scripts/setup/process.mjs";
import { cachedInput } from "../harness/inputs.mjs";
import { race, tracelane } from "../harness/race.mjs";
import { figure, heading, line, targetLine } from "../harness/report.mjs";
import { median, timed } from "../harness/timing.mjs";

/** @param {string} path */
async function timeQuestions(path) {
  const trace = await open(path);
  const { value: memory, wallMs } = await timed(() => trace.memory());
  line(`The owners of ${figure(memory.blocks)} blocks, and the peak`, `${figure(wallMs)} ms`);
  for (const share of [1, 0.01]) {
    const range = { start: memory.end * (1 - share), end: memory.end, columns: 1500 };
    const timesMs = [];
    for (let i = 0; i < 9; i++) timesMs.push((await timed(() => trace.memoryChart(range))).wallMs);
    line(`A chart of ${100 * share}% of the time, in the worker`, `${figure(median(timesMs))} ms`);
  }
  line(
    "Another moment",
    `${figure((await timed(() => trace.memory({ moment: memory.moments - 9 }))).wallMs)} ms`,
  );
  await trace.close();
}

export async function run() {
  const python = ensurePython("jax");
  const input = await cachedInput("snapshot.pickle", (path) => {
    const writer = join(import.meta.dirname, "../simulate/write_snapshot.py");
    return JSON.parse(
      String(outputOf(python, [writer, path, "--layers", "48", "--steps", "6200"])),
    );
  });
  heading(`Generated memory snapshot: ${figure(input.bytes / 1e6)} MB`);
  const { ours, peer } = race({
    ours: tracelane(input),
    peer: {
      label: "Python's pickle.load, with its collector off",
      command: [python, join(import.meta.dirname, "../contenders/pickle_load.py"), input.path],
      check: ({ entries }) => assert.ok(Number(entries) > 1e6),
    },
  });
  targetLine("Times faster than pickle.load", peer.wallMs / ours.wallMs, { atLeast: 1 });
  line("Peak memory", `${figure(Number(ours.memoryBytes) / 1e6)} MB`);
  await timeQuestions(input.path);
}
