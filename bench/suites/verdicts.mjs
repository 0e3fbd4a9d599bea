/** How often `explain` is right about simulated jobs. */

import { readFileSync } from "node:fs";
import { open } from "tracelane";
import { heading, line, targetLine } from "../harness/report.mjs";
import { CAUSES } from "../simulate/causes.mjs";
import { leadsWithCause, simulateJob } from "../simulate/job.mjs";

const JOBS_PER_CAUSE = 25;
const HEALTHY_JOBS = 200;
/** Apart from the seeds of the tests, on which the rules were developed. */
const FIRST_SEED = 100_000;

export async function run() {
  const wasm = await WebAssembly.compile(
    readFileSync(new URL(import.meta.resolve("tracelane/tracelane.wasm"))),
  );
  let seed = FIRST_SEED;
  const judge = async (/** @type {string | undefined} */ cause) => {
    const { job, sources } = simulateJob(seed++, cause);
    const trace = await open(sources, { assets: { wasm } });
    const explanation = await trace.explain();
    await trace.close();
    return {
      isRight: leadsWithCause(job, explanation),
      isCostly: explanation.findings.some(({ costMs }) => costMs !== null),
    };
  };

  heading("Simulated jobs whose first finding is the planted cause");
  let allRight = 0;
  for (const cause of Object.keys(CAUSES)) {
    let right = 0;
    for (let i = 0; i < JOBS_PER_CAUSE; i++) right += Number((await judge(cause)).isRight);
    line(cause, `${right} of ${JOBS_PER_CAUSE}`);
    allRight += right;
  }
  targetLine("All causes, %", (100 * allRight) / (JOBS_PER_CAUSE * Object.keys(CAUSES).length), {
    atLeast: 95,
  });
  let alarms = 0;
  for (let i = 0; i < HEALTHY_JOBS; i++) alarms += Number((await judge(undefined)).isCostly);
  targetLine(
    `Of ${HEALTHY_JOBS} healthy jobs, % with a costly finding`,
    (100 * alarms) / HEALTHY_JOBS,
    { atMost: 2 },
  );
}
