/** Profiles for the page tests. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fixture } from "../../support/profiles.mjs";
import { tempDir } from "../../support/temp.mjs";

const folder = tempDir();

export const sample = (name, host = 0) => fixture("recorded", name, `host${host}.xplane.pb`);

/** Writes a file, as JSON unless it is text or bytes, and gives its path. */
export function writeProfile(name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return path;
}

export const slice = (name, ts, dur, more = {}) => ({
  ph: "X",
  name,
  ts,
  dur,
  pid: 1,
  tid: 1,
  ...more,
});
export const threadName = (pid, tid, name) => ({
  ph: "M",
  name: "thread_name",
  pid,
  tid,
  args: { name },
});
export const processName = (pid, name) => ({
  ph: "M",
  name: "process_name",
  pid,
  tid: 0,
  args: { name },
});

const SHAPES = {
  "Input Dims": [
    [512, 1024],
    [1024, 256],
  ],
  "Input type": ["float", "float"],
};

/**
 * What PyTorch writes for eight steps of 10 ms on a GPU. In each, `load_batch` takes the first
 * 2 ms, and `aten::mm` launches `gemm_kernel`, which starts at 3.5 ms.
 */
export function torchTrace({ gemmUs = 4000 } = {}) {
  const cpu = (cat, args = {}) => ({ cat, pid: 700, tid: 700, args });
  const traceEvents = [
    processName(700, "python"),
    processName(0, "GPU 0"),
    threadName(700, 700, "main thread"),
    threadName(0, 7, "stream 7"),
  ];
  for (let step = 0; step < 8; step++) {
    const at = 1_000_000 + step * 10_000;
    traceEvents.push(
      slice(`ProfilerStep#${step}`, at, 10_000, cpu("user_annotation")),
      slice("load_batch", at, 2000, cpu("user_annotation")),
    );
    const launches = [
      { op: "aten::mm", opAt: 2000, kernel: "gemm_kernel", kernelAt: 3500, dur: gemmUs },
      { op: "aten::relu", opAt: 4000, kernel: "relu_kernel", kernelAt: 8800, dur: 500 + step * 10 },
    ];
    launches.forEach(({ op, opAt, kernel, kernelAt, dur }, i) => {
      const correlation = step * 2 + i + 1;
      const ids = { correlation, "External id": correlation };
      const args = {
        ...ids,
        device: 0,
        stream: 7,
        grid: [64, 1, 1],
        block: [128, 1, 1],
        "registers per thread": 32,
      };
      const flow = { cat: "ac2g", name: "ac2g", id: correlation };
      traceEvents.push(
        slice(op, at + opAt, 1500, cpu("cpu_op", { "External id": correlation, ...SHAPES })),
        slice("cudaLaunchKernel", at + opAt + 200, 1000, cpu("cuda_runtime", ids)),
        slice(kernel, at + kernelAt, dur, { cat: "kernel", pid: 0, tid: 7, args }),
        { ...flow, ph: "s", pid: 700, tid: 700, ts: at + opAt + 200 },
        { ...flow, ph: "f", bp: "e", pid: 0, tid: 7, ts: at + kernelAt },
      );
    });
  }
  return { schemaVersion: 1, deviceProperties: [{ id: 0, name: "Test GPU" }], traceEvents };
}
