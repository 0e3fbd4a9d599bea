/** A seeded job of several ranks, devices, streams and kinds of step, with a planted cause or none. */

import { seededRandom } from "../generate/random.mjs";
import { CAUSES } from "./causes.mjs";
import { Rank } from "./rank.mjs";

const MIB = 2 ** 20;
const LOADER = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__";
/** Each layer's ops, their kernels, and their shares of its time. */
const LAYER = /** @type {const} */ ([
  ["aten::mm", "gemm_bf16", 0.55],
  ["aten::scaled_dot_product_attention", "flash_attention", 0.3],
  ["aten::layer_norm", "layer_norm", 0.15],
]);

/**
 * @param {number} seed
 * @param {string} [causeName]
 */
function drawJob(seed, causeName) {
  const random = seededRandom(seed);
  const between = (/** @type {number} */ low, /** @type {number} */ high) =>
    low + Math.floor(random() * (high - low + 1));
  /** @type {<T>(items: [T, ...T[]]) => T} */
  const pick = (items) => items[between(0, items.length - 1)] ?? items[0];
  const cause = causeName === undefined ? undefined : CAUSES[causeName];
  const ranks = pick(cause?.needsRanks ? [2, 4, 8] : [1, 1, 2, 4, 8]);
  const steps = cause?.needsTraining ? between(14, 40) : between(7, 40);
  const step = between(2, steps - 2);
  return {
    random,
    cause,
    ranks,
    devices: cause?.needsOthers && ranks === 1 ? 2 : pick([1, 1, 2]),
    steps,
    layers: between(2, 6),
    stepUs: pick([20_000, 50_000, 200_000]),
    style: pick(
      cause?.needsTraining ? ["plain", "accumulating"] : ["plain", "accumulating", "serving"],
    ),
    /** How many steps the host may run ahead of its devices. */
    lead: pick([0, 0, 1, 2]),
    /** The standard deviation of each kernel and call, and half of it for each step as a whole. */
    noise: 0.01 + 0.09 * random(),
    draw: {
      step,
      otherStep: step > steps / 2 ? 1 : steps - 1,
      steps,
      rank: between(0, ranks - 1),
      size: random(),
    },
  };
}

class Player {
  /**
   * @param {ReturnType<typeof drawJob>} job
   * @param {Record<string, number>} factors
   */
  constructor(job, factors) {
    this.job = job;
    this.factorOf = (/** @type {string} */ name) => factors[name] ?? 1;
    this.ranks = Array.from({ length: job.ranks }, (_, index) => new Rank(index, job.devices));
  }

  /** @type {(value: number, share?: number) => number} */
  about(value, share = 1) {
    const { random, noise } = this.job;
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    return value * Math.exp(share * noise * normal);
  }

  /** @param {number} steps */
  us = (steps) => Math.round(this.about(steps * this.job.stepUs));

  /** All members end together, after the last has arrived. @param {number} steps */
  allReduce(steps) {
    if (this.job.ranks * this.job.devices === 1) return;
    const calls = this.ranks.flatMap((rank) => rank.startAllReduce());
    const endUs =
      Math.max(...calls.map(({ event }) => event.ts)) + this.us(steps * this.factorOf("AllReduce"));
    for (const { device, event } of calls) {
      event.dur = endUs - event.ts;
      device.collectiveFreeUs = endUs;
    }
  }

  /** A server's iteration is a prefill now and then, and never where it would hide a planted stall. @param {number} step */
  shapeOf(step) {
    const { style, random, draw, lead } = this.job;
    if (style !== "serving") return { marker: `ProfilerStep#${step}`, scale: 1 };
    const hides = [draw.step, draw.otherStep].some((at) => step <= at && step >= at - lead);
    if (random() < 0.8 || hides) {
      return { marker: "execute_context_0(0)_generation_16(16)", scale: 1 };
    }
    const tokens = 512 + Math.floor(1536 * random());
    return { marker: `execute_context_1(${tokens})_generation_0(0)`, scale: tokens / 400 };
  }

  /** @type {(rank: Rank, plan: import("./causes.mjs").Plan, step: number, name: string) => import("./rank.mjs").TraceEvent} */
  startStep(rank, plan, step, name) {
    if (plan.before) rank.spend("user_annotation", "reshuffle", this.us(plan.before));
    const marker = rank.begin("user_annotation", name, 0);
    rank.nowUs++;
    rank.spend(
      "user_annotation",
      LOADER,
      this.us((plan.loader ?? 0.01) * this.factorOf("DataLoader")),
    );
    if (plan.stall) rank.spend("user_annotation", plan.stall[0], this.us(plan.stall[1]));
    rank.allocate(256 * MIB, 1);
    if (plan.leaks) rank.allocate(8 * MIB, 2 + step);
    if (plan.runsOut) rank.allocate(4096 * MIB, 0, "[OutOfMemory]");
    return marker;
  }

  /** @type {(rank: Rank, plan: import("./causes.mjs").Plan, scale: number) => void} */
  layer(rank, plan, scale) {
    const { layers, devices } = this.job;
    for (const [op, kernel, share] of LAYER) {
      const extra = (/** @type {number} */ device) =>
        kernel === "flash_attention" && (device === 0 || !plan.onOneDevice)
          ? (plan.attention ?? 0)
          : 0;
      const opUs = this.us(
        (this.factorOf("dispatch") * (plan.dispatch ?? 0.1)) / (layers * LAYER.length * devices),
      );
      rank.compute(op, kernel, opUs, (device) =>
        this.us((this.factorOf(kernel) * (scale * share + extra(device))) / layers),
      );
    }
  }

  /** @type {(rank: Rank, plan: import("./causes.mjs").Plan, step: number) => void} */
  endStep(rank, plan, step) {
    const { style, lead } = this.job;
    rank.joinStreams();
    if (style === "plain" || (style === "accumulating" && step % 4 === 3)) {
      const update = rank.begin("user_annotation", "Optimizer.step#AdamW.step", 0);
      rank.nowUs++;
      rank.compute("aten::_fused_adamw_", "fused_adamw", 20, () =>
        this.us(style === "plain" ? 0.05 : 0.6),
      );
      update.dur = rank.nowUs++ - update.ts;
    }
    rank.allocate(-256 * MIB, 1);
    rank.stepEndsUs.push(rank.devicesFreeUs);
    if (plan.blockingCopy)
      rank.block("cudaMemcpyAsync", rank.devicesFreeUs + this.us(plan.blockingCopy));
    else if (step >= lead) rank.block("cudaEventSynchronize", rank.stepEndsUs[step - lead] ?? 0);
  }

  /** @param {number} step */
  play(step) {
    const { cause, draw, layers, lead } = this.job;
    const shape = this.shapeOf(step);
    const scale = this.about(shape.scale, 0.5);
    const turns = this.ranks.map((rank, index) => {
      const plan = cause?.plant({ ...draw, lead }, step, index) || {};
      return { rank, plan, marker: this.startStep(rank, plan, step, shape.marker) };
    });
    for (let layer = 0; layer < layers; layer++) {
      // The first all-reduce runs beside the last layer, and the second is exposed.
      if (layer === layers - 1) this.allReduce(0.03);
      for (const { rank, plan } of turns) this.layer(rank, plan, scale);
    }
    this.allReduce(turns[0]?.plan.allReduce ?? 0.01);
    for (const { rank, plan, marker } of turns) {
      this.endStep(rank, plan, step);
      marker.dur = rank.nowUs++ - marker.ts;
    }
  }
}

/**
 * What was drawn, and for each rank its events and its source.
 * @param {number} seed
 * @param {string} [causeName] A key of CAUSES, or nothing for a healthy job.
 * @param {object} [changes]
 * @param {number} [changes.shiftUs] Added to all times.
 * @param {Record<string, number>} [changes.factors] For the time of a kernel, "AllReduce", "DataLoader" or "dispatch".
 * @param {boolean} [changes.isCured] The same job without its cause.
 */
export function simulateJob(seed, causeName, { shiftUs = 0, factors = {}, isCured = false } = {}) {
  const job = drawJob(seed, causeName);
  const player = new Player(isCured ? { ...job, cause: undefined } : job, factors);
  for (let step = 0; step < job.steps; step++) player.play(step);
  const sources = player.ranks.map(({ events }, rank) => {
    const traceEvents = events.map((event) => ({ ...event, ts: event.ts + 1e7 + shiftUs }));
    const text = JSON.stringify({ distributedInfo: { rank, world_size: job.ranks }, traceEvents });
    return { path: `rank${rank}.json`, data: Buffer.from(text) };
  });
  return { job, sources, ranks: player.ranks.map(({ events }) => events) };
}

/**
 * Whether the first finding is the planted cause: its code, what it names, its step and its rank.
 * @param {ReturnType<typeof drawJob>} job
 * @param {import("tracelane").Explanation} explanation
 */
export function leadsWithCause({ cause, draw }, { findings: [first] }) {
  if (!cause || first?.code !== cause.code) return false;
  const isStep = new RegExp(`[# ]${draw.step}$`).test(first.step ?? "");
  return (
    (cause.names?.test(first.summary) ?? true) &&
    (!cause.inStep || isStep) &&
    (!cause.onRank || first.host === draw.rank)
  );
}
