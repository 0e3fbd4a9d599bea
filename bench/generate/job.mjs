/** Plays a data-parallel training job, step by step, for the writers to put into a format. */

import { randomProgram } from "./program.mjs";
import { seededRandom } from "./random.mjs";

/**
 * @typedef {"step" | "input" | "load" | "scope" | "op" | "inner" | "launch" | "kernel" |
 *   "collective" | "allocation" | "counter" | "needle"} Role
 * @typedef {{id: number, name: string, device: number | null}} Lane A thread, or a device's stream.
 * @typedef {{id: number, role: Role, lane: Lane, name: string, device: number,
 *   op?: import("./program.mjs").Op}} Site A place in the job that yields an event in every step.
 * @typedef {{site: Site, startNs: number, durationNs: number, value: number}} Occurrence
 *   `value` is the step's number, a correlation id, a size in bytes or a sample, by the role.
 */

export const NEEDLE = "needle_of_one_nanosecond";
const DEVICES = 4;
const LOADERS = 5;
const MOST_OPS_PER_STEP = 1500;
const FEWEST_STEPS = 10;
const EVENTS_PER_OP = 4.5;
const LOAD_STAGES = ["fetch_batch", "read_record", "decode_image"];

export class Job {
  /** @type {Lane[]} */
  lanes = [];
  /** @type {Site[]} In the order in which a step meets them. */
  #sites = [];
  #nextSite = 0;
  /** @type {Occurrence[]} */
  #events = [];
  #random = seededRandom(0);
  #correlation = 0;

  /** @param {{events: number, seed: number, host: number}} options `events` is met roughly. */
  constructor({ events, seed, host }) {
    const opsToFill = Math.ceil(events / (FEWEST_STEPS * DEVICES * EVENTS_PER_OP));
    this.program = randomProgram(Math.min(opsToFill, MOST_OPS_PER_STEP), seed);
    this.seed = seed + 7919 * (host + 1);
    this.main = this.#lane("python", null);
    this.loaders = Array.from({ length: LOADERS }, (_, i) => this.#lane(`loader_${i}`, null));
    this.devices = Array.from({ length: DEVICES }, (_, index) => ({
      index,
      thread: this.#lane(`executor_${index}`, null),
      compute: this.#lane("Compute", index),
      network: this.#lane("Collectives", index),
      counters: this.#lane("_counters_", index),
      busyUntilNs: 0,
    }));
    this.stepCount = 1;
    const [firstStep = []] = this.steps();
    this.stepCount = Math.max(1, Math.round(events / firstStep.length));
  }

  /** Each step's events, parents first. Every call plays the same run. */
  *steps() {
    this.#random = seededRandom(this.seed);
    this.#correlation = 0;
    for (const device of this.devices) device.busyUntilNs = 0;
    for (let step = 0, nowNs = 0; step < this.stepCount; step++) {
      this.#events = [];
      this.#nextSite = 0;
      nowNs = this.#playStep(step, nowNs) + this.#about(20_000);
      yield this.#events;
    }
  }

  /** @type {(step: number, startNs: number) => number} */
  #playStep(step, startNs) {
    const marker = this.#add(this.#site("step", this.main, "train"), startNs, 0, step);
    const input = this.#site("input", this.main, "next_batch");
    const readyNs =
      startNs + 1000 + this.#add(input, startNs + 500, this.#about(40_000)).durationNs;
    const needle = this.#site("needle", this.main, NEEDLE);
    if (step === Math.floor(this.stepCount * 0.618)) this.#add(needle, readyNs, 1);
    let endNs = readyNs;
    for (const device of this.devices) {
      const launchedNs = this.#playScope(this.program, device, readyNs);
      endNs = Math.max(endNs, launchedNs, device.busyUntilNs);
    }
    const reduceNs = this.#about((endNs - startNs) / 20);
    for (const { index, network, counters } of this.devices) {
      const name = "ncclDevKernel_AllReduce_Sum_bf16_RING_LL";
      this.#add(this.#site("collective", network, name, index), endNs, reduceNs, 0);
      const power = this.#site("counter", counters, "power_watts", index);
      this.#add(power, endNs, 0, this.#about(500));
    }
    for (const lane of this.loaders) this.#playLoader(lane, startNs, endNs);
    marker.durationNs = endNs + reduceNs + 1000 - startNs;
    return startNs + marker.durationNs;
  }

  /** @type {(lane: Lane, startNs: number, endNs: number) => void} */
  #playLoader(lane, startNs, endNs) {
    const slotNs = Math.floor((endNs - startNs) / 4);
    for (let slot = 0; slot < 4; slot++) {
      const atNs = startNs + slot * slotNs;
      const durationNs = this.#about(slotNs / 2);
      for (const [depth, name] of LOAD_STAGES.entries()) {
        this.#add(this.#site("load", lane, name), atNs + 100 * depth, durationNs - 200 * depth);
      }
    }
  }

  /** @type {(scope: import("./program.mjs").Scope, device: Job["devices"][0], startNs: number) => number} */
  #playScope(scope, device, startNs) {
    const event = this.#add(this.#site("scope", device.thread, scope.name, device.index), startNs);
    let nowNs = startNs;
    for (const child of scope.children) {
      nowNs += this.#about(600);
      nowNs =
        child.kind === "op"
          ? this.#playOp(child, device, nowNs)
          : this.#playScope(child, device, nowNs);
    }
    event.durationNs = nowNs + this.#about(400) - startNs;
    return startNs + event.durationNs;
  }

  /** @type {(op: import("./program.mjs").Op, device: Job["devices"][0], startNs: number) => number} */
  #playOp(op, device, startNs) {
    const id = ++this.#correlation;
    const site = (/** @type {Role} */ role, /** @type {string} */ name, lane = device.thread) =>
      this.#site(role, lane, name, device.index, op);
    const event = this.#add(site("op", op.name), startNs, 0, id);
    let nowNs = startNs + this.#about(op.hostNs);
    for (let i = 0; i < op.innerCalls; i++) {
      const inner = site("inner", i === 0 ? "empty" : "as_strided");
      nowNs += 100 + this.#add(inner, nowNs, this.#about(900), id).durationNs;
    }
    if (op.allocates) this.#add(site("allocation", "memory"), nowNs++, 0, 512 * this.#about(4000));
    nowNs += this.#add(site("launch", "cudaLaunchKernel"), nowNs, this.#about(4000), id).durationNs;
    const kernelNs = Math.max(nowNs, device.busyUntilNs) + this.#about(1000);
    const kernel = site("kernel", op.kernel, device.compute);
    device.busyUntilNs =
      kernelNs + this.#add(kernel, kernelNs, this.#about(op.deviceNs), id).durationNs;
    event.durationNs = nowNs + this.#about(500) - startNs;
    return startNs + event.durationNs;
  }

  /** @type {(site: Site, startNs: number, durationNs?: number, value?: number) => Occurrence} */
  #add(site, startNs, durationNs = 0, value = 0) {
    const event = { site, startNs, durationNs, value };
    this.#events.push(event);
    return event;
  }

  /** @type {(role: Role, lane: Lane, name: string, device?: number, op?: Site["op"]) => Site} */
  #site(role, lane, name, device = 0, op = undefined) {
    const id = this.#nextSite++;
    return (this.#sites[id] ??= { id, role, lane, name, device, op });
  }

  /** @param {number} typical */
  #about(typical) {
    return Math.round(typical * (0.8 + 0.4 * this.#random()));
  }

  /** @type {(name: string, device: number | null) => Lane} */
  #lane(name, device) {
    const lane = { id: this.lanes.length + 1, name, device };
    this.lanes.push(lane);
    return lane;
  }
}
