import { chromeTrace, slice } from "../support/traces.mjs";

/** A trace in PyTorch's shape with every kind of event and argument. */
export function torchLikeTrace() {
  const gpu = { pid: 0, tid: 7 };
  const steps = [0, 1, 2].flatMap((n) => {
    const at = 1000 * n + 0.001;
    const flow = { cat: "ac2g", name: "ac2g", id: n };
    return [
      slice(`ProfilerStep#${n}`, at, 900, { cat: "user_annotation" }),
      slice("aten::mm", at + 10, 300.5, {
        cat: "cpu_op",
        args: { "Input Dims": [[8, n], []], fused: n === 1, note: null, "é\n": 'q"' },
      }),
      slice("cudaLaunchKernel", at + 20, 30, { cat: "cuda_runtime", args: { correlation: n } }),
      slice("gemm", at + 60, 400, {
        ...gpu,
        cat: "kernel",
        args: { correlation: n, occupancy: 0.1 * n, delta: -n },
      }),
      slice("overlapping", at + 400, 100, { ...gpu, cat: "kernel" }),
      { ...flow, ph: "s", pid: 1, tid: 1, ts: at + 20 },
      { ...flow, ph: "f", ...gpu, ts: at + 60, bp: "e" },
      { ph: "i", name: "mark", pid: 1, tid: 1, ts: at + 700, s: "t" },
      { ph: "C", name: "queue", pid: 1, ts: at, args: { waiting: n, running: 2.5 } },
      { ph: "b", name: "fetch", cat: "net", id: n, pid: 1, tid: 1, ts: at },
      { ph: "e", name: "fetch", cat: "net", id: n, pid: 1, tid: 1, ts: at + 1500 },
      { ph: "B", name: "load", pid: "Loader", tid: "worker", ts: at },
      { ph: "E", pid: "Loader", tid: "worker", ts: at + 50, args: { batch: `number ${n}` } },
    ];
  });
  const header = {
    baseTimeNanoseconds: 1_700_000_000_000_000_000,
    deviceProperties: [{ id: 0, name: "H100" }],
  };
  return chromeTrace(
    steps.map((event) => ({ ...event, ts: Number(event.ts.toFixed(3)) })),
    header,
  );
}
