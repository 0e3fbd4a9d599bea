/** Plays a data-parallel PyTorch job on a GPU, with causes planted in it. Times are microseconds. */

import { seededRandom } from "../../../bench/generate/random.mjs";

export const KERNEL_US = { gemm_small: 1000, gemm_large: 4000, softmax: 2000, layer_norm: 2500 };
export const ALL_REDUCE_US = 300;
const EPOCH_NS = "1700000000000000000";
const MAIN = { pid: 100, tid: 100 };
const BACKGROUND = { pid: 100, tid: 101 };

/**
 * What `plant({host, step})` may ask of one host in one step.
 * @typedef {object} Plan
 * @property {[string, number]} [before] An annotation ahead of the step's marker.
 * @property {number} [inputUs]
 * @property {[string, number]} [stall] An annotation that holds up the launches.
 * @property {[string, number]} [aside] One that runs while the device is busy.
 * @property {[string, number]} [background] One on another thread.
 * @property {Record<string, number>} [kernelUs] Other times for kernels, or further kernels.
 * @property {number} [opUs] The host's time to prepare each launch.
 * @property {boolean} [syncs] Whether the host reads back every kernel's result.
 * @property {number} [allReduceUs]
 */

class Rank {
  events = [];
  nowUs = 0;
  deviceFreeUs = 0;
  #correlation = 0;

  constructor(about) {
    this.about = about;
  }

  add(cat, name, ts, dur, args = {}, thread = MAIN) {
    const event = { ph: "X", cat, name, ...thread, ts, dur, args };
    this.events.push(event);
    return event;
  }

  spend(cat, name, us) {
    this.nowUs += this.add(cat, name, this.nowUs, us).dur + 1;
  }

  launch(opName, kernelName, { opUs, kernelUs, stream = 7, args = {} }) {
    const correlation = ++this.#correlation;
    const op = this.add("cpu_op", opName, this.nowUs, this.about(opUs) + 7);
    this.nowUs += op.dur + 1;
    this.add("cuda_runtime", "cudaLaunchKernel", this.nowUs - 7, 5, { correlation });
    const startUs = Math.max(this.nowUs, this.deviceFreeUs) + 1;
    this.deviceFreeUs = startUs + kernelUs;
    const kernelArgs = { correlation, device: 0, stream, ...args };
    return this.add("kernel", kernelName, startUs, kernelUs, kernelArgs, { pid: 0, tid: stream });
  }

  waitForDevice() {
    const us = Math.max(0, this.deviceFreeUs - this.nowUs) + 2;
    this.add("cuda_runtime", "cudaStreamSynchronize", this.nowUs, us, {
      correlation: ++this.#correlation,
    });
    this.nowUs += us + 1;
  }

  /** Plays a step up to its all-reduce, which it gives with the step's marker. */
  compute(step, plan, kernelName) {
    if (plan.before) this.spend("user_annotation", ...plan.before);
    const marker = this.add("user_annotation", `ProfilerStep#${step}`, this.nowUs++, 0);
    const loader = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__";
    this.spend("user_annotation", loader, this.about(plan.inputUs ?? 100));
    if (plan.stall) this.spend("user_annotation", ...plan.stall);
    if (plan.background) {
      const [name, us] = plan.background;
      this.add("user_annotation", name, this.nowUs, us, {}, BACKGROUND);
    }
    for (const [name, us] of Object.entries({ ...KERNEL_US, ...plan.kernelUs })) {
      const op = `aten::${name.startsWith("gemm") ? "mm" : name}`;
      this.launch(op, kernelName(name), { opUs: plan.opUs ?? 20, kernelUs: this.about(us) });
      if (plan.syncs) this.waitForDevice();
    }
    const allReduce = this.launch("record_param_comms", "ncclDevKernel_AllReduce_Sum_f32", {
      opUs: 10,
      kernelUs: 0,
      stream: 20,
      args: {
        "Collective name": "allreduce",
        "In msg nelems": 1e6,
        "Out msg nelems": 1e6,
        dtype: "Float",
        "Group size": 8,
        "Process Group Name": "0",
      },
    });
    if (plan.aside) this.spend("user_annotation", ...plan.aside);
    return { marker, allReduce };
  }
}

/**
 * Gives a named source for each host. `skewUs(host)` is how far its clock is ahead, and
 * `recordsFrom(host)` is the first step that it records.
 */
export function trainingJob({
  hosts = 1,
  steps = 20,
  firstStep = 0,
  seed = 1,
  jitter = 0.03,
  markers = true,
  plant = () => ({}),
  skewUs = () => 0,
  recordsFrom = () => firstStep,
  kernelName = (name) => name,
} = {}) {
  const random = seededRandom(seed);
  const about = (us) => Math.round(us * (1 + jitter * (random() + random() + random() - 1.5)));
  const ranks = Array.from({ length: hosts }, () => new Rank(about));
  for (let step = firstStep; step < firstStep + steps; step++) {
    const plans = ranks.map((_, host) => plant({ host, step }) || {});
    const played = ranks.map((rank, host) => rank.compute(step, plans[host], kernelName));
    const lastUs = Math.max(...played.map(({ allReduce }) => allReduce.ts));
    const endUs = lastUs + about(plans[0].allReduceUs ?? ALL_REDUCE_US);
    for (const [host, { marker, allReduce }] of played.entries()) {
      const rank = ranks[host];
      rank.deviceFreeUs = endUs + Math.round(100 * jitter * random());
      allReduce.dur = rank.deviceFreeUs - allReduce.ts;
      rank.waitForDevice();
      marker.dur = rank.nowUs++ - marker.ts;
      if (step < recordsFrom(host)) rank.events = [];
    }
  }
  return ranks.map(({ events }, rank) => {
    const traceEvents = events
      .filter(({ name }) => markers || !name.startsWith("ProfilerStep#"))
      .map((event) => ({ ...event, ts: event.ts + 1e7 + skewUs(rank) }));
    const rest = JSON.stringify({ distributedInfo: { rank, world_size: hosts }, traceEvents });
    const data = Buffer.from(`{"baseTimeNanoseconds":${EPOCH_NS},${rest.slice(1)}`);
    return { path: `rank${rank}.json`, data };
  });
}

/** A bare trace of complete events, each `[name, ts, dur, more]`. */
export function jsonTrace(events) {
  const traceEvents = events.map(([name, ts, dur, more]) => ({
    ph: "X",
    name,
    ts,
    dur,
    ...MAIN,
    ...more,
  }));
  return Buffer.from(JSON.stringify({ traceEvents }));
}
