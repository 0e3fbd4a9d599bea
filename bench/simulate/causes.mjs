/** The causes that can be planted in a simulated job, and the finding that each should lead with. */

/**
 * What a cause changes for one rank in one step. Times are in steps of the healthy job.
 * @typedef {object} Plan
 * @property {number} [before] A pause ahead of the marker.
 * @property {number} [loader]
 * @property {[name: string, time: number]} [stall]
 * @property {number} [dispatch] The host's time for all ops.
 * @property {number} [attention] Added to one kernel, on the first device or on all.
 * @property {boolean} [onOneDevice]
 * @property {number} [allReduce]
 * @property {number} [blockingCopy]
 * @property {boolean} [leaks]
 * @property {boolean} [runsOut]
 *
 * @typedef {object} Draw
 * @property {number} step One step, away from the edges.
 * @property {number} otherStep
 * @property {number} steps
 * @property {number} rank
 * @property {number} size From 0 to 1.
 * @property {number} lead How many steps the host may be ahead, which a stall must use up first.
 *
 * @typedef {object} Cause
 * @property {string} code
 * @property {RegExp} [names] Must be in the finding's summary.
 * @property {boolean} [inStep] The finding must be about the drawn step.
 * @property {boolean} [onRank] And about the drawn rank.
 * @property {boolean} [needsOthers] Another rank or device.
 * @property {boolean} [needsRanks]
 * @property {boolean} [needsTraining]
 * @property {(draw: Draw, step: number, rank: number) => Plan | false} plant
 */

/** @type {Record<string, Cause>} */
export const CAUSES = {
  "slow loader": {
    code: "input-bound",
    names: /DataLoader/,
    plant: (d) => ({ loader: 1.3 + d.size }),
  },
  "two input stalls": {
    code: "slow-step",
    names: /DataLoader/,
    plant: (d, step) =>
      (step === d.step || step === d.otherStep) && { loader: d.lead + 0.8 + 2 * d.size },
  },
  "stall in one step": {
    code: "slow-step",
    names: /refresh_index/,
    inStep: true,
    plant: (d, step) => step === d.step && { stall: ["refresh_index", d.lead + 0.8 + 2 * d.size] },
  },
  "slow kernel in one step": {
    code: "slow-step",
    names: /attention/,
    inStep: true,
    plant: (d, step) => step === d.step && { attention: 0.8 + 2 * d.size },
  },
  "pause between two steps": {
    code: "pause",
    names: /reshuffle/,
    plant: (d, step) => step === d.step && { before: d.lead + 1 + 3 * d.size },
  },
  recompilation: {
    code: "recompilation",
    inStep: true,
    plant: (d, step) =>
      step === d.step && { stall: ["compile_inner (dynamo_timed)", d.lead + 2 + 20 * d.size] },
  },
  "rank late once": {
    code: "straggler",
    names: /attention/,
    inStep: true,
    onRank: true,
    needsOthers: true,
    plant: (d, step, rank) =>
      step === d.step && rank === d.rank && { attention: 0.6 + 2 * d.size, onOneDevice: true },
  },
  "rank stalls once": {
    code: "straggler",
    names: /read_shard/,
    inStep: true,
    onRank: true,
    needsRanks: true,
    plant: (d, step, rank) =>
      step === d.step && rank === d.rank && { stall: ["read_shard", d.lead + 0.8 + 2 * d.size] },
  },
  "device always slow": {
    code: "straggler",
    names: /attention/,
    onRank: true,
    needsOthers: true,
    plant: (d, _, rank) => rank === d.rank && { attention: 0.15 + 0.4 * d.size, onOneDevice: true },
  },
  "slow network": {
    code: "exposed-communication",
    needsOthers: true,
    plant: (d) => ({ allReduce: 0.2 + 0.8 * d.size }),
  },
  "slow dispatch": { code: "launch-bound", plant: (d) => ({ dispatch: 1.6 + 2 * d.size }) },
  "blocking copy": { code: "blocking-copy", plant: (d) => ({ blockingCopy: 0.25 + d.size }) },
  "lasting slowdown": {
    code: "slowdown",
    names: /attention/,
    needsTraining: true,
    plant: (d, step) => step >= d.steps * (0.35 + 0.3 * d.size) && { attention: 0.3 + d.size },
  },
  drift: {
    code: "drift",
    names: /attention/,
    needsTraining: true,
    plant: (d, step) => ({ attention: ((0.5 + d.size) * step) / d.steps }),
  },
  leak: { code: "memory-growth", needsTraining: true, plant: () => ({ leaks: true }) },
  "out of memory": {
    code: "out-of-memory",
    inStep: true,
    plant: (d, step) => step === d.step && { runsOut: true },
  },
};
