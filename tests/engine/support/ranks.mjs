/** Small PyTorch jobs, as the files that their ranks would write. */

import { open } from "tracelane";

const BASE_NS = 1_767_225_600_000_000_000n;
const COLLECTIVE = "ncclDevKernel_AllReduce_Sum_f32_RING_LL";
export const STEP_US = 10_000;

/** Each step computes, then all-reduces. The last rank computes for longest, and is waited for. */
export function rankEvents({
  rank = 0,
  pid = 100 + rank,
  atS = 1,
  firstStep = 1,
  steps = 5,
  late = 1,
}) {
  const computeUs = rank === late ? 8000 : 3000;
  return Array.from({ length: steps }, (_, i) => {
    const start = atS * 1e6 + i * STEP_US;
    const onHost = (cat, name, ts, dur, args = {}) => {
      return { ph: "X", cat, name, pid, tid: 1, ts: start + ts, dur, args };
    };
    const kernel = (name, tid, ts, dur, correlation) => {
      const args = { correlation, stream: tid };
      return { ph: "X", cat: "kernel", name, pid: 0, tid, ts: start + ts, dur, args };
    };
    return [
      onHost("user_annotation", `ProfilerStep#${firstStep + i}`, 0, STEP_US),
      onHost("cpu_op", "aten::mm", 10, 20),
      onHost("cuda_runtime", "cudaLaunchKernel", 15, 10, { correlation: 2 * i + 1 }),
      kernel("gemm", 7, 50, computeUs, 2 * i + 1),
      onHost("cpu_op", "c10d::allreduce_", 40, 20),
      onHost("cuda_runtime", "cudaLaunchKernel", 45, 10, { correlation: 2 * i + 2 }),
      kernel(COLLECTIVE, 20, 50 + computeUs, 9900 - computeUs, 2 * i + 2),
    ];
  }).flat();
}

/** `info` and `base` say where the rank and the time's base stand: "head", "tail" or "none". */
export function traceFile(traceEvents, { rank, worldSize = 2, info = "head", base = "head" } = {}) {
  const membersAt = (place) => ({
    ...(info === place &&
      rank !== undefined && { distributedInfo: { rank, world_size: worldSize } }),
    ...(base === place && { baseTimeNanoseconds: Number(BASE_NS) }),
  });
  const padding = info === "tail" || base === "tail" ? "x".repeat(100_000) : "";
  const header = { schemaVersion: 1, deviceProperties: [{ id: 0, name: "NVIDIA H100 80GB HBM3" }] };
  return JSON.stringify({
    ...header,
    ...membersAt("head"),
    traceEvents,
    padding,
    ...membersAt("tail"),
  });
}

export const rankFile = (options) => traceFile(rankEvents(options), options);

/** The name that `tensorboard_trace_handler` gives. */
export function handlerName(worker, atS) {
  return `${worker}.${BASE_NS + BigInt(atS * 1000 + 100) * 1_000_000n}.pt.trace.json`;
}

/** How tools that merge files mark an event of a rank. */
export const mergers = {
  "labelled ids": (event, rank) => [{ ...event, pid: `[TP0${rank}-PP00] ${event.pid}` }],
  "an argument": (event, rank) => [
    { ...event, pid: rank * 1e8 + event.pid, args: { ...event.args, rank } },
  ],
  "names of processes": (event, rank) => {
    const pid = rank * 1000 + event.pid;
    const name = `RANK ${rank} - ${event.cat === "kernel" ? "GPU" : "CPU"}`;
    return [
      { ...event, pid },
      { ph: "M", name: "process_name", pid, args: { name } },
    ];
  },
};

export function mergedFile(eventsByRank, merger = mergers["labelled ids"], options = {}) {
  const events = eventsByRank.flatMap((ofRank, rank) =>
    ofRank.flatMap((each) => merger(each, rank)),
  );
  return traceFile(events.reverse(), options);
}

/** Opens files, given as content by path, until the test `t` ends. */
export async function openFiles(t, files, options) {
  const sources = Object.entries(files).map(([path, text]) => ({ path, data: new Blob([text]) }));
  const trace = await open(sources, options);
  t.after(() => trace.close());
  return trace;
}
