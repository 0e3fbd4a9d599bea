/** How near `whatIf()` comes to simulated jobs that were really changed, and how long it takes. */

import { readFileSync } from "node:fs";
import { open } from "tracelane";
import { figure, heading, line, targetLine } from "../harness/report.mjs";
import { median, timed } from "../harness/timing.mjs";
import { runTrial, TRIALS } from "../simulate/changes.mjs";
import { Rank } from "../simulate/rank.mjs";

const JOBS_PER_TRIAL = 25;
/** Apart from the seeds of the tests, on which the rules were developed. */
const FIRST_SEED = 300_000;
const MOST_ERROR = 0.05;
const STEP_EVENTS = 100_000;
const STEPS = 5;

/** @param {import("tracelane").OpenOptions} options */
async function measureErrors(options) {
  heading("Predictions within 5% of the changed job");
  let seed = FIRST_SEED;
  const all = [];
  for (const [name, trial] of Object.entries(TRIALS)) {
    const errors = [];
    for (let i = 0; i < JOBS_PER_TRIAL; i++) {
      const { predictedMs, realMs } = await runTrial(trial, seed++, options);
      errors.push(Math.abs((predictedMs ?? Infinity) / realMs - 1));
    }
    const near = errors.filter((error) => error <= MOST_ERROR).length;
    line(name, `${near} of ${JOBS_PER_TRIAL}, median error ${figure(100 * median(errors))}%`);
    all.push(...errors);
  }
  line("All", `${all.filter((error) => error <= MOST_ERROR).length} of ${all.length}`);
}

/** An op, its launch and its kernel are three events. */
function longSteps() {
  const rank = new Rank(0, 1);
  for (let step = 0; step < STEPS; step++) {
    const marker = rank.begin("user_annotation", `ProfilerStep#${step}`, 0);
    for (let op = 0; op < STEP_EVENTS / 3; op++) {
      rank.compute(
        `aten::op${op % 50}`,
        `kernel${op % 200}`,
        5,
        () => 2 + (op % 1000 < 500 ? 0 : 24),
      );
    }
    rank.block("cudaDeviceSynchronize", rank.devicesFreeUs);
    marker.dur = rank.nowUs++ - marker.ts;
  }
  return Buffer.from(JSON.stringify({ traceEvents: rank.events }));
}

export async function run() {
  const wasm = await WebAssembly.compile(
    readFileSync(new URL(import.meta.resolve("tracelane/tracelane.wasm"))),
  );
  await measureErrors({ assets: { wasm } });

  heading(`A step of ${figure(STEP_EVENTS)} events, once the profile has been explained`);
  const bytes = longSteps();
  const load = await timed(() => open(bytes, { assets: { wasm } }));
  const trace = load.value;
  await trace.explain();
  /** @type {[string, (step: number) => Promise<unknown>][]} */
  const calls = [
    ["The path", (step) => trace.criticalPath({ step })],
    ["A what-if", (step) => trace.whatIf({ step, scale: { kernel1: 0.5 } })],
  ];
  for (const [label, call] of calls) {
    const timesMs = [];
    for (let step = 0; step < STEPS; step++) timesMs.push((await timed(() => call(step))).wallMs);
    targetLine(`${label}, ms`, median(timesMs), { atMost: 200 });
    line(`${label}, over the load of all ${STEPS} steps`, figure(median(timesMs) / load.wallMs));
  }
  await trace.close();
}
