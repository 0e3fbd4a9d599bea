/** @typedef {{wallMs: number, cpuMs: number}} Timing CPU time covers all threads of the process. */

/**
 * @template Value
 * @param {() => Value | Promise<Value>} work
 * @returns {Promise<Timing & {value: Value}>}
 */
export async function timed(work) {
  const [startMs, startUsage] = [performance.now(), process.cpuUsage()];
  const value = await work();
  const { user, system } = process.cpuUsage(startUsage);
  return { wallMs: performance.now() - startMs, cpuMs: (user + system) / 1000, value };
}

/** @type {(values: number[], share: number) => number} By nearest rank. */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** @type {(values: number[]) => number} */
export const median = (values) => percentile(values, 0.5);
