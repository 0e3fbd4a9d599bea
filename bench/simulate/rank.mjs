/** One process of a simulated PyTorch job, and the events that Kineto would record of it. Times are µs. */

const COMPUTE_STREAM = 7;
const COLLECTIVE_STREAM = 20;

/**
 * @typedef {{correlation?: number} & Record<string, unknown>} Args
 * @typedef {{ph: string, cat?: string, name: string, pid: number, tid: number, ts: number, dur?: number, args: Args}} TraceEvent
 */

export class Rank {
  /** @type {TraceEvent[]} */
  events = [];
  /** @type {number[]} When its devices finished each step. */
  stepEndsUs = [];
  nowUs = 0;
  bytesInUse = 0;
  #correlation = 0;
  #thread;

  /**
   * @param {number} index
   * @param {number} deviceCount
   */
  constructor(index, deviceCount) {
    this.#thread = { pid: 1000 + index, tid: 1000 + index };
    this.devices = Array.from({ length: deviceCount }, (_, id) => ({
      id,
      computeFreeUs: 0,
      collectiveFreeUs: 0,
    }));
  }

  /** @type {(cat: string, name: string, dur: number, args?: Args) => TraceEvent} */
  begin(cat, name, dur, args = {}) {
    const event = { ph: "X", cat, name, ...this.#thread, ts: this.nowUs, dur, args };
    this.events.push(event);
    return event;
  }

  /** @type {(cat: string, name: string, us: number) => void} */
  spend(cat, name, us) {
    this.begin(cat, name, us);
    this.nowUs += us + 1;
  }

  /** Runs an op that ends in a launch, and gives the launch's id. @type {(op: string, us: number) => number} */
  #launch(op, us) {
    this.begin("cpu_op", op, us + 7);
    this.nowUs += us;
    this.begin("cuda_runtime", "cudaLaunchKernel", 5, { correlation: ++this.#correlation });
    this.nowUs += 8;
    return this.#correlation;
  }

  /** @type {(device: number, stream: number, name: string, ts: number, dur: number, correlation: number) => TraceEvent} */
  #run(device, stream, name, ts, dur, correlation) {
    const event = {
      ph: "X",
      cat: "kernel",
      name,
      pid: device,
      tid: stream,
      ts,
      dur,
      args: { correlation },
    };
    this.events.push(event);
    return event;
  }

  /** @type {(op: string, kernel: string, opUs: number, kernelUs: (device: number) => number) => void} */
  compute(op, kernel, opUs, kernelUs) {
    for (const device of this.devices) {
      const correlation = this.#launch(op, opUs);
      const startUs = Math.max(this.nowUs, device.computeFreeUs) + 1;
      device.computeFreeUs = startUs + kernelUs(device.id);
      this.#run(
        device.id,
        COMPUTE_STREAM,
        kernel,
        startUs,
        device.computeFreeUs - startUs,
        correlation,
      );
    }
  }

  /** Starts an all-reduce on each device, once its compute so far is done. The caller ends them. */
  startAllReduce() {
    return this.devices.map((device) => {
      const correlation = this.#launch("c10d::allreduce_", 10);
      const startUs = Math.max(this.nowUs, device.computeFreeUs, device.collectiveFreeUs) + 1;
      const name = "ncclDevKernel_AllReduce_Sum_bf16_RING_LL";
      return {
        device,
        event: this.#run(device.id, COLLECTIVE_STREAM, name, startUs, 0, correlation),
      };
    });
  }

  /** Later compute depends on the collectives so far. */
  joinStreams() {
    for (const device of this.devices)
      device.computeFreeUs = Math.max(device.computeFreeUs, device.collectiveFreeUs);
  }

  get devicesFreeUs() {
    return Math.max(
      ...this.devices.flatMap((device) => [device.computeFreeUs, device.collectiveFreeUs]),
    );
  }

  /** @type {(call: string, untilUs: number) => void} */
  block(call, untilUs) {
    const us = Math.max(0, untilUs - this.nowUs) + 2;
    this.begin("cuda_runtime", call, us, { correlation: ++this.#correlation });
    this.nowUs += us + 1;
  }

  /** @type {(bytes: number, address: number, name?: string) => void} */
  allocate(bytes, address, name = "[memory]") {
    if (name === "[memory]") this.bytesInUse += bytes;
    const args = {
      "Device Type": 1,
      "Device Id": 0,
      Addr: address,
      Bytes: bytes,
      "Total Allocated": this.bytesInUse,
    };
    this.events.push({ ph: "i", name, ...this.#thread, ts: this.nowUs++, args });
  }
}
