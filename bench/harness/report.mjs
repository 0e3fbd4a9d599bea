/** Prints figures, each beside its target. */

/** @typedef {import("./race.mjs").Result} Result */

/** @type {(value: number) => string} */
export const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en-US");

/** @param {string} title */
export function heading(title) {
  console.log(`\n${title}`);
}

/** @type {(label: string, text: string) => void} */
export function line(label, text) {
  console.log(`  ${label.padEnd(58)} ${text}`);
}

/** @type {(label: string, timing: import("./timing.mjs").Timing) => void} */
export function timingLine(label, { wallMs, cpuMs }) {
  // That of another process is not known.
  line(label, `${figure(wallMs)} ms wall${cpuMs === undefined ? "" : `, ${figure(cpuMs)} ms CPU`}`);
}

/** @type {(label: string, value: number, target: {atLeast: number} | {atMost: number}) => void} */
export function targetLine(label, value, target) {
  const [met, bound] =
    "atLeast" in target
      ? [value >= target.atLeast, `at least ${target.atLeast}`]
      : [value <= target.atMost, `at most ${target.atMost}`];
  line(label, `${figure(value)} (${bound}: ${met ? "met" : "MISSED"})`);
}

/** @type {(title: string, input: import("./inputs.mjs").Input) => void} */
export function inputHeading(title, { events = 0, bytes }) {
  heading(`${title}: ${events.toLocaleString("en-US")} events, ${figure(bytes / 1e6)} MB`);
}

/** @type {(small: Result, large: Result, key: string) => number} Leaves out what any trace costs. */
export function bytesPerFurtherEvent(small, large, key) {
  return (Number(large[key]) - Number(small[key])) / (Number(large.events) - Number(small.events));
}

/** @type {(result: Result) => void} */
export function queryLines({ wallMs, searchMs = NaN, statisticsMs = NaN, analysesMs }) {
  targetLine(`Search, ${figure(searchMs)} ms, over the load time`, searchMs / wallMs, {
    atMost: 0.1,
  });
  const statistics = `Statistics, ${figure(statisticsMs)} ms, over the load time`;
  targetLine(statistics, statisticsMs / wallMs, { atMost: 0.1 });
  if (analysesMs === undefined) return;
  const analyses = `Steps, tools, explain, ${figure(analysesMs)} ms, over the load time`;
  targetLine(analyses, analysesMs / wallMs, { atMost: 2 });
}
