/** Changes to simulated jobs: each as a request to `whatIf()`, and as it is really made. */

import { open } from "tracelane";
import { simulateJob } from "./job.mjs";

/**
 * @typedef {object} Trial
 * @property {string} [cause] A key of CAUSES.
 * @property {import("tracelane").WhatIfOptions} ask
 * @property {Parameters<typeof simulateJob>[2]} make
 */

/** @type {(factors: Record<string, number>, cause?: string) => Trial} */
const scaling = (factors, cause) => ({ cause, ask: { scale: factors }, make: { factors } });

/** @type {Record<string, Trial>} */
export const TRIALS = {
  "device-bound, a faster kernel": scaling({ gemm_bf16: 0.5 }),
  "device-bound, a slower kernel": scaling({ flash_attention: 3 }),
  "device-bound, until the host limits": scaling({
    gemm_bf16: 0.02,
    flash_attention: 0.05,
    layer_norm: 0.1,
  }),
  "host-bound, a faster kernel": scaling({ gemm_bf16: 0.5 }, "slow dispatch"),
  "host-bound, until the device limits": scaling({ gemm_bf16: 8 }, "slow dispatch"),
  "host-bound, a free host": {
    cause: "slow dispatch",
    ask: { free: ["host"] },
    make: { factors: { dispatch: 0 } },
  },
  "input-bound, a faster kernel": scaling({ gemm_bf16: 0.5 }, "slow loader"),
  "input-bound, free input": {
    cause: "slow loader",
    ask: { free: ["input"] },
    make: { factors: { DataLoader: 0 } },
  },
  "exposed collectives, a faster network": scaling({ AllReduce: 0.5 }, "slow network"),
  "exposed collectives, free": {
    cause: "slow network",
    ask: { free: ["communication"] },
    make: { factors: { AllReduce: 0 } },
  },
  "hidden collectives, until they show": scaling({ AllReduce: 20 }, "rank late once"),
  "a late rank on time": {
    cause: "device always slow",
    ask: { free: ["late-rank"] },
    make: { isCured: true },
  },
};

/**
 * The predicted time of a step in the middle of the job, and its time in the changed job.
 * @param {Trial} trial
 * @param {number} seed
 * @param {import("tracelane").OpenOptions} [options]
 */
export async function runTrial({ cause, ask, make }, seed, options) {
  const { job, sources } = simulateJob(seed, cause);
  const [before, after] = await Promise.all([
    open(sources, options),
    open(simulateJob(seed, cause, make).sources, options),
  ]);
  try {
    const step = job.draw.step === job.steps - 3 ? job.steps - 2 : job.steps - 3;
    const { predictedMs, baselineMs, host } = await before.whatIf({ ...ask, step });
    const real = (await after.steps()).find(
      (other) => other.number === step && other.host === host,
    );
    return { job, baselineMs, predictedMs, realMs: real?.periodMs ?? NaN };
  } finally {
    await Promise.all([before.close(), after.close()]);
  }
}
