/** Measures and prints what both the frames and the tab suites report. */

import { figure, line, targetLine } from "../harness/report.mjs";
import { exploreTimeline } from "./gestures.mjs";
import { frames, tasks } from "./main-thread.mjs";

/** @typedef {import("./tab.mjs").Tab} Tab */

/** @type {(values: number[], share: number) => number} */
const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;

/** @type {(label: string, valuesMs: number[]) => void} */
function spreadLine(label, valuesMs) {
  line(
    label,
    `${figure(quantile(valuesMs, 0.5))} ms median, ${figure(quantile(valuesMs, 0.99))} ms p99`,
  );
}

/** @type {(tab: Tab, input: import("../harness/inputs.mjs").Input) => Promise<void>} */
export async function measureLoad(tab, input) {
  const [{ loadMs, progressMoves }, trace] = await tab.traced(() => tab.load(input));
  const all = tasks(trace);
  line("Load, to the first drawing", `${figure(loadMs)} ms`);
  line("Moves of the progress bar", String(progressMoves));
  targetLine(
    "Longest task of the page while loading, ms",
    quantile(
      all.map(({ wallMs }) => wallMs),
      1,
    ),
    { atMost: 50 },
  );
  line(
    "The same in CPU time",
    `${figure(
      quantile(
        all.map(({ cpuMs }) => cpuMs),
        1,
      ),
    )} ms`,
  );
}

/** @type {(tab: Tab) => Promise<number>} Gives our own work per frame at the 99th percentile, in ms. */
export async function measureFrames(tab) {
  await tab.settled();
  const [inputToFrameMs, trace] = await tab.traced(() => exploreTimeline(tab));
  const drawn = frames(trace);
  const ownMs = drawn.map(({ own }) => own.wallMs);
  spreadLine(`Input to frame, over ${inputToFrameMs.length} turns of the wheel`, inputToFrameMs);
  spreadLine(
    "Main thread per frame, with rasterising in software",
    drawn.map(({ all }) => all.wallMs),
  );
  spreadLine("Our own work per frame: script, style and layout", ownMs);
  spreadLine(
    "The same in CPU time",
    drawn.map(({ own }) => own.cpuMs),
  );
  targetLine("Our own work per frame at p99, ms", quantile(ownMs, 0.99), { atMost: 8 });
  return quantile(ownMs, 0.99);
}
