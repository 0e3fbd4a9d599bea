/** Jobs for the findings that no fixture and no simulated cause has. Each is `[code, source]`. */

import { trainingJob } from "../analysis/support/training-job.mjs";
import { cpuJob, ELEMENTWISE, HALF_GEMM, inputs, Recorder } from "../owners/support/recorder.mjs";

export const HOSTILE_NAME = "x'); DROP TABLE steps; -- ``` <img src=x> [a](http://b) @c | \\";

const SQUARE = [4096, 4096];

function recorded(step, steps = 6) {
  const r = new Recorder();
  return r.steps(steps, (i) => step(r, i)).bytes;
}

const product = (r, type, kernel, us, more) =>
  r.compute("aten::mm", inputs(type, SQUARE, SQUARE), kernel, us, more);
const goodWork = (r) => Array.from({ length: 5 }, () => product(r, "c10::Half", HALF_GEMM, 200));
const stallIn = (name) =>
  trainingJob({ plant: ({ step }) => step === 7 && { stall: [name, 2e4] } });

function server(slowIteration) {
  const r = new Recorder();
  for (let i = 0; i < 30; i++) {
    const tokens = 256 + 16 * i;
    const work = () => r.kernel(HALF_GEMM, tokens * (i === slowIteration ? 40 : 10));
    r.step(work, `execute_context_1(${tokens})_generation_0(0)`);
  }
  return r.bytes;
}

export const smallGridJob = recorded((r) => r.kernel("my_scan", 900, { grid: [8, 1, 1] }));

export const plantedJobs = {
  "a function between the ops of a CPU job": [
    "host-code",
    cpuJob((r) => {
      r.op("aten::mm", {}, () => (r.now += 5000));
      r.frame("train.py(40): log_metrics", () => (r.now += 4000));
    }),
  ],
  "many small ops on a CPU": [
    "small-ops",
    cpuJob((r) => Array.from({ length: 600 }, () => r.op("aten::add", {}, () => (r.now += 4)))),
  ],
  "a name with quotes and markup": ["slow-step", stallIn(HOSTILE_NAME)],
  "a name with control characters": ["slow-step", stallIn("né\u001b[2J\n\u0000\u202e'")],
  "a slow iteration of a server": ["slow-step", server(14)],
  "a slow step in a drift": [
    "slow-step",
    recorded((r, i) => r.kernel(HALF_GEMM, i === 21 ? 9000 : 1000 + 40 * i), 40),
  ],
  "a slow step after a slowdown": [
    "slow-step",
    recorded((r, i) => r.kernel(HALF_GEMM, i === 31 ? 9000 : i < 20 ? 1000 : 2000), 40),
  ],
  "waits that drain the device": [
    "synchronisation",
    trainingJob({ plant: () => ({ syncs: true, opUs: 400 }) }),
  ],
  "gaps, without steps": [
    "idle-gap",
    trainingJob({ plant: () => ({ stall: ["tokenize", 7000] }), steps: 2, markers: false }),
  ],
  "work beside a busy device": [
    "unusual-event",
    trainingJob({ plant: ({ step }) => step === 7 && { aside: ["log", 5000] } }),
  ],
  "waits for asynchronous copies": [
    "copy-wait",
    recorded((r) => [
      goodWork(r),
      r.kernel("copy-done", 900, { hlo_op: "copy-done", hlo_category: "copy-done" }),
    ]),
  ],
  "no markers": ["steps-inferred", trainingJob({ markers: false })],
  "code between ops": [
    "idle",
    recorded((r) => [r.scope("prepare", () => (r.now += 5000)), goodWork(r)]),
  ],
  "an op on the host": [
    "host-op",
    recorded((r) => [r.op("aten::sort", {}, () => (r.now += 5000)), goodWork(r)]),
  ],
  "a long call of the runtime": [
    "blocking-call",
    recorded((r) => {
      r.span("cuda_runtime", "cudaFree", () => (r.now += 5000), { correlation: 1e6 + r.now });
      goodWork(r);
    }),
  ],
  "copies to the host": [
    "copy-to-host",
    recorded((r) => [goodWork(r), r.copy("Memcpy DtoH (Device -> Pinned)", 900)]),
  ],
  "pageable copies": [
    "pageable-copies",
    recorded((r) => [r.copy("Memcpy HtoD (Pageable -> Device)", 70), goodWork(r)]),
  ],
  "small grids": ["small-grids", smallGridJob],
  "small kernels": [
    "small-kernels",
    recorded((r) => {
      goodWork(r);
      for (let i = 0; i < 100; i++) r.compute("aten::add", {}, ELEMENTWISE, 8);
    }),
  ],
  "kernels that fit several findings count in the first": [
    "far-from-roof",
    recorded((r) => {
      product(r, "float", "gemm", 9000, { grid: [4, 1, 1] });
      product(r, "c10::Half", HALF_GEMM, 9000, { grid: [8, 1, 1] });
      product(r, "c10::Half", HALF_GEMM, 9000, { grid: [512, 1, 1] });
    }),
  ],
};
