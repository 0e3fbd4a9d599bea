/** Whether loading and viewing stay as quick at 100M events. */

import { open } from "tracelane";
import { generated } from "../harness/inputs.mjs";
import { race, tracelane } from "../harness/race.mjs";
import { figure, inputHeading, line, targetLine } from "../harness/report.mjs";
import { percentile, timed } from "../harness/timing.mjs";
import { PIXELS, randomWindows } from "../harness/windows.mjs";

const WARM_UP_VIEWS = 50;

/** Views of every row, through the public API, with the traces taking turns. */
async function slowestViewsMs(/** @type {string[]} */ paths) {
  const subjects = [];
  for (const path of paths) {
    const trace = await open(path);
    const windows = randomWindows(trace.info.durationMs, 1000 + WARM_UP_VIEWS);
    const whole = await trace.view({ startMs: 0, endMs: trace.info.durationMs, pixels: PIXELS });
    const label = `Slices in the whole view of ${figure(trace.info.events / 1e6)}M events`;
    line(label, figure(whole.slices.id.length));
    subjects.push({ trace, windows, timesMs: /** @type {number[]} */ ([]) });
  }
  while (subjects.some(({ windows }) => windows.length > 0)) {
    for (const { trace, windows, timesMs } of subjects) {
      const window = windows.pop();
      if (window)
        timesMs.push((await timed(() => trace.view({ ...window, pixels: PIXELS }))).wallMs);
    }
  }
  await Promise.all(subjects.map(({ trace }) => trace.close()));
  return subjects.map(({ timesMs }) => percentile(timesMs.slice(WARM_UP_VIEWS), 0.99));
}

export async function run() {
  const input = await generated("xspace", 1e8);
  inputHeading("Generated XSpace", input);
  const { huge, large } = race({
    huge: tracelane(input),
    large: tracelane(await generated("xspace", 1e7), "Tracelane, at 10M events"),
  });
  const growth = huge.wallMs / Number(huge.events) / (large.wallMs / Number(large.events));
  targetLine("Load time per event, over that at 10M", growth, { atMost: 1.3 });
  line("Peak memory", `${figure(Number(huge.memoryBytes) / 1e6)} MB`);

  const small = await generated("xspace", 1e6);
  const [hugeMs = NaN, smallMs = NaN] = await slowestViewsMs([input.path, small.path]);
  line("A view's 99th percentile", `${figure(hugeMs)} ms, and ${figure(smallMs)} ms at 1M events`);
  targetLine("The first over the second", hugeMs / smallMs, { atMost: 2 });
}
